package io.iotdbwal.connect.control;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.connect.json.StreamingJsonConverter;
import io.iotdbwal.connect.offset.Totals;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Contents;
import io.iotdbwal.source.Gap;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.RegionIdentity;
import io.iotdbwal.source.SkippedFile;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Objects;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** The values of gap events and heartbeats. */
public final class ControlRecords {
  private static final Schema TOTALS =
      SchemaBuilder.struct()
          .name("io.iotdbwal.GapTotals")
          .field("file_gap", Schema.INT64_SCHEMA)
          .field("file_gap_entries", Schema.INT64_SCHEMA)
          .field("wal_gap", Schema.INT64_SCHEMA)
          .build();
  private static final Schema CONTENTS =
      SchemaBuilder.struct()
          .name("io.iotdbwal.Contents")
          .optional()
          .field("devices", SchemaBuilder.array(Schema.STRING_SCHEMA).build())
          .field("more_devices", Schema.BOOLEAN_SCHEMA)
          .field("rows", Schema.INT64_SCHEMA)
          .field("rows_from", Schema.OPTIONAL_INT64_SCHEMA)
          .field("rows_to", Schema.OPTIONAL_INT64_SCHEMA)
          .field("deletes", Schema.INT64_SCHEMA)
          .field("deletes_from", Schema.OPTIONAL_INT64_SCHEMA)
          .field("deletes_to", Schema.OPTIONAL_INT64_SCHEMA)
          .field("complete", Schema.BOOLEAN_SCHEMA)
          .build();

  private static final Schema FILE =
      SchemaBuilder.struct()
          .name("io.iotdbwal.SkippedFile")
          .field("cause", Schema.STRING_SCHEMA)
          .field("path", Schema.OPTIONAL_STRING_SCHEMA)
          .field("version", Schema.INT64_SCHEMA)
          .field("search_index_after", Schema.OPTIONAL_INT64_SCHEMA)
          .field("search_index_through", Schema.OPTIONAL_INT64_SCHEMA)
          .field("from_entry", Schema.INT64_SCHEMA)
          .field("to_entry", Schema.OPTIONAL_INT64_SCHEMA)
          .field("entries", Schema.OPTIONAL_INT64_SCHEMA)
          .field("error", Schema.STRING_SCHEMA)
          .field("contents", CONTENTS)
          .build();
  private static final Schema POSITION =
      SchemaBuilder.struct()
          .name("io.iotdbwal.Position")
          .optional()
          .field("epoch", Schema.INT64_SCHEMA)
          .field("file", Schema.INT64_SCHEMA)
          .field("entry", Schema.INT64_SCHEMA)
          .field("row", Schema.INT32_SCHEMA)
          .field("column", Schema.INT32_SCHEMA)
          .build();
  private static final Schema FILES = SchemaBuilder.array(FILE).build();
  private static final Schema GAP =
      SchemaBuilder.struct()
          .name("io.iotdbwal.Gap")
          .field("id", Schema.STRING_SCHEMA)
          .field("severity", Schema.STRING_SCHEMA)
          .field("connector", Schema.STRING_SCHEMA)
          .field("cluster", Schema.STRING_SCHEMA)
          .field("node", Schema.INT32_SCHEMA)
          .field("region", Schema.STRING_SCHEMA)
          .field("database", Schema.STRING_SCHEMA)
          .field("detected_at", Schema.INT64_SCHEMA)
          .field("skipped_files", Schema.INT64_SCHEMA)
          .field("known_entries", Schema.INT64_SCHEMA)
          .field("entries_unknown", Schema.BOOLEAN_SCHEMA)
          .field("search_index_gap", Schema.OPTIONAL_INT64_SCHEMA)
          .field("totals", TOTALS)
          .field("files", FILES)
          // Optional, so that a schema registry accepts them as an evolution.
          .field("start", POSITION)
          .field("end", POSITION)
          .field("term", Schema.OPTIONAL_INT64_SCHEMA)
          .field("written_from", Schema.OPTIONAL_INT64_SCHEMA)
          .field("written_to", Schema.OPTIONAL_INT64_SCHEMA)
          .field("contents", CONTENTS)
          .build();
  private static final Schema HEARTBEAT =
      SchemaBuilder.struct()
          .name("io.iotdbwal.Heartbeat")
          .field("connector", Schema.STRING_SCHEMA)
          .field("cluster", Schema.STRING_SCHEMA)
          .field("node", Schema.INT32_SCHEMA)
          .field("region", Schema.OPTIONAL_STRING_SCHEMA)
          .field("epoch", Schema.OPTIONAL_INT64_SCHEMA)
          .field("file", Schema.OPTIONAL_INT64_SCHEMA)
          .field("entry", Schema.OPTIONAL_INT64_SCHEMA)
          .field("sent_at", Schema.INT64_SCHEMA)
          .field("complete_at", Schema.OPTIONAL_INT64_SCHEMA)
          .field("removed", Schema.OPTIONAL_BOOLEAN_SCHEMA)
          .field("term", Schema.OPTIONAL_INT64_SCHEMA)
          .build();

  /** Errors quote users' names, and the event itself must fit in a record. */
  private static final int MAX_ERROR = 4000;

  private ControlRecords() {}

  public static Struct gap(
      RegionIdentity identity, Gap gap, Totals totals, long now, @Nullable Long term) {
    return new Struct(GAP)
        .put("id", gap.id(identity))
        .put("severity", "critical")
        .put("connector", identity.connector())
        .put("cluster", identity.cluster())
        .put("node", identity.node())
        .put("region", identity.region().folder())
        .put("database", identity.region().database())
        .put("detected_at", now)
        .put("skipped_files", gap.skippedFiles())
        .put("known_entries", gap.knownEntries())
        .put("entries_unknown", gap.entriesUnknown())
        .put("search_index_gap", gap.lostIndexes())
        .put(
            "totals",
            new Struct(TOTALS)
                .put("file_gap", totals.fileGap())
                .put("file_gap_entries", totals.fileGapEntries())
                .put("wal_gap", totals.walGap()))
        .put("files", gap.files().stream().map(ControlRecords::file).toList())
        .put("start", position(gap.first()))
        .put("end", position(gap.end()))
        .put("term", term)
        .put("written_from", gap.written().from())
        .put("written_to", gap.written().to())
        .put("contents", contents(gap.contents()));
  }

  /** File details as a JSON array, as in a gap event. */
  public static String json(Collection<SkippedFile> files) {
    return json(FILES, files.stream().map(ControlRecords::file).toList());
  }

  /** Contents as a JSON object, as in a gap event. */
  public static String json(Contents contents) {
    return json(CONTENTS, Objects.requireNonNull(contents(contents)));
  }

  static String clip(String message) {
    return message.substring(0, Math.min(MAX_ERROR, message.length()));
  }

  static String json(Schema schema, Object value) {
    byte[] json = new StreamingJsonConverter().fromConnectData("", schema, value);
    return new String(Objects.requireNonNull(json), StandardCharsets.UTF_8);
  }

  public static Struct heartbeat(String connector, String cluster, int node, long now) {
    return new Struct(HEARTBEAT)
        .put("connector", connector)
        .put("cluster", cluster)
        .put("node", node)
        .put("sent_at", now);
  }

  /**
   * A region's heartbeat.
   *
   * @param completeAt a time by which Kafka has all that the region's files had
   * @param removed whether Kafka has all that the region will ever send
   */
  public static Struct heartbeat(
      RegionIdentity identity,
      Checkpoint checkpoint,
      long now,
      @Nullable Long completeAt,
      boolean removed,
      @Nullable Long term) {
    Position position = checkpoint.position();
    return heartbeat(identity.connector(), identity.cluster(), identity.node(), now)
        .put("region", identity.region().folder())
        .put("epoch", position.epoch())
        .put("file", position.file())
        .put("entry", position.entry())
        .put("complete_at", completeAt)
        .put("removed", removed)
        .put("term", term);
  }

  private static Struct position(Position position) {
    return new Struct(POSITION)
        .put("epoch", position.epoch())
        .put("file", position.file())
        .put("entry", position.entry())
        .put("row", position.row())
        .put("column", position.column());
  }

  private static Struct file(SkippedFile file) {
    return new Struct(FILE)
        .put("cause", file.cause().label())
        .put("path", file.path() == null ? null : file.path().toString())
        .put("version", file.version())
        .put("search_index_after", file.searchIndexAfter())
        .put("search_index_through", file.searchIndexThrough())
        .put("from_entry", file.fromEntry())
        .put("to_entry", file.toEntry())
        .put("entries", file.entries())
        .put("error", clip(file.error()))
        .put("contents", contents(file.contents()));
  }

  private static @Nullable Struct contents(@Nullable Contents contents) {
    if (contents == null) {
      return null;
    }
    TimeRange rows = contents.rowTimes();
    TimeRange deletes = contents.deleteTimes();
    return new Struct(CONTENTS)
        .put("devices", contents.devices().stream().map(Contents.Device::name).toList())
        .put("more_devices", contents.moreDevices())
        .put("rows", contents.rows())
        .put("rows_from", rows == null ? null : rows.from())
        .put("rows_to", rows == null ? null : rows.to())
        .put("deletes", contents.deletes())
        .put("deletes_from", deletes == null ? null : deletes.from())
        .put("deletes_to", deletes == null ? null : deletes.to())
        .put("complete", contents.complete());
  }
}
