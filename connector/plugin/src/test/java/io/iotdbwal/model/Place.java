package io.iotdbwal.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;

/** A position without its epoch, which the connector chooses and the log does not have. */
record Place(long file, long entry, long row) implements Comparable<Place> {
  static final Place START = new Place(0, 0, 0);
  static final Place END = new Place(Long.MAX_VALUE, 0, 0);

  private static final Comparator<Place> ORDER =
      Comparator.comparingLong(Place::file)
          .thenComparingLong(Place::entry)
          .thenComparingLong(Place::row);

  /** Of a record's {@code source}, or of an offset. */
  static Place of(JsonNode fields) {
    return new Place(
        fields.get("file").asLong(), fields.get("entry").asLong(), fields.get("row").asLong());
  }

  boolean isBefore(Place other) {
    return compareTo(other) < 0;
  }

  @Override
  public int compareTo(Place other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return file + "/" + entry + "/" + row;
  }
}
