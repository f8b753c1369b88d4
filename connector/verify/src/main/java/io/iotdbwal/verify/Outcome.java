package io.iotdbwal.verify;

/** What was found for a cell. */
public enum Outcome {
  EQUAL(Kind.EQUAL, "Kafka has IoTDB's value"),
  PRESENT(Kind.EQUAL, "Compared for presence only, since RLE and TS_2DIFF round floats"),

  MISSING(Kind.DIFFERENT, "IoTDB has a value, and Kafka has none"),
  EXTRA(Kind.DIFFERENT, "Kafka has a value, and IoTDB has none"),
  CHANGED(Kind.DIFFERENT, "Kafka has another value than IoTDB"),

  NOT_READ(Kind.UNCHECKED, "IoTDB did not answer for them"),
  UNSETTLED(Kind.UNCHECKED, "They differ now, but a change may still be on its way to Kafka"),
  NOT_RETAINED(
      Kind.UNCHECKED,
      "Only IoTDB has them, but Kafka's retention has deleted the start of the topic. Give --from"
          + " or --retained-from, or send them again with resync"),
  DELETE_NOT_RETAINED(
      Kind.UNCHECKED,
      "Only Kafka has them, but under record.key=device its retention may have removed a delete"),
  TOPIC_NOT_READ(Kind.UNCHECKED, "Their topic could not be read completely"),
  SEVERAL_ORIGINS(
      Kind.UNCHECKED,
      "Several nodes or regions published different values, and Kafka has no order between them"),
  UNKNOWN_TAG(Kind.UNCHECKED, "A delete names a tag by a position that the table no longer has"),
  DOTTED_TABLE(
      Kind.UNCHECKED,
      "Kafka has a delete for them, and IoTDB can return deleted rows of a table whose name has a"
          + " dot"),
  STALE_REPLICA(Kind.UNCHECKED, "They differ, but a replica that lags may have answered"),
  UNCONFIRMED(
      Kind.UNCHECKED,
      "They differ in two scans, but were too many to confirm one by one. --repair includes them"),

  EXPIRED(Kind.LEFT_OUT, "A TTL has expired them, or is about to"),
  DROPPED_BY_SDT(Kind.LEFT_OUT, "Only Kafka has them, and IoTDB drops points of the series by SDT"),
  SKIPPED_DELETE(Kind.LEFT_OUT, "Only Kafka has them, and skipped.operations leaves out deletes"),
  NULLIFIED(Kind.LEFT_OUT, "They are NaN or infinite, and special.float.handling.mode is nullify");

  /** How an outcome counts. */
  public enum Kind {
    EQUAL,
    DIFFERENT,
    UNCHECKED,
    /** Kafka is meant to differ from IoTDB here. */
    LEFT_OUT
  }

  private final Kind kind;
  private final String explanation;

  Outcome(Kind kind, String explanation) {
    this.kind = kind;
    this.explanation = explanation;
  }

  public Kind kind() {
    return kind;
  }

  public String explanation() {
    return explanation;
  }

  /** For arrays of counts, which a map would slow down. */
  @SuppressWarnings("EnumOrdinal")
  int index() {
    return ordinal();
  }
}
