package io.iotdbwal.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;

/**
 * Connect's own limit: a task that makes the connector's {@code row} records without reading or
 * decoding anything. The benchmark compares the bytes that the two put into Kafka.
 */
public final class MemoryTask extends SourceTask {
  private static final int BATCH = 2000;
  private static final Workload SHAPE = Workload.tablets("", 1);
  private static final Schema VALUES = valuesSchema();
  private static final Schema SOURCE =
      SchemaBuilder.struct()
          .field("cluster", Schema.STRING_SCHEMA)
          .field("node", Schema.INT32_SCHEMA)
          .field("region", Schema.STRING_SCHEMA)
          .field("epoch", Schema.INT64_SCHEMA)
          .field("file", Schema.INT64_SCHEMA)
          .field("entry", Schema.INT64_SCHEMA)
          .field("row", Schema.INT32_SCHEMA)
          .field("search_index", Schema.OPTIONAL_INT64_SCHEMA)
          .field("time_unit", Schema.OPTIONAL_STRING_SCHEMA)
          .field("snapshot", Schema.OPTIONAL_STRING_SCHEMA)
          .build();
  private static final Schema ROW =
      SchemaBuilder.struct()
          .field("op", Schema.STRING_SCHEMA)
          .field("database", Schema.STRING_SCHEMA)
          .field("device", Schema.OPTIONAL_STRING_SCHEMA)
          .field("time", Schema.OPTIONAL_INT64_SCHEMA)
          .field("values", VALUES)
          .field("source", SOURCE)
          .build();

  private Map<String, String> config = Map.of();
  private Iterator<Insert> inserts = Collections.emptyIterator();

  /** A line of {@link MemoryScript}. */
  private record Insert(int device, long time, long file, long entry, long searchIndex) {
    static Insert parse(String line) {
      long[] parts = Arrays.stream(line.split(" ", -1)).mapToLong(Long::parseLong).toArray();
      return new Insert((int) parts[0], parts[1], parts[2], parts[3], parts[4]);
    }
  }

  @Override
  public String version() {
    return "1";
  }

  @Override
  public void start(Map<String, String> props) {
    config = props;
    try {
      List<String> lines = Files.readAllLines(Path.of(setting("script")));
      inserts = lines.stream().map(Insert::parse).toList().iterator();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public @Nullable List<SourceRecord> poll() throws InterruptedException {
    if (!inserts.hasNext()) {
      Thread.sleep(100);
      return null;
    }
    List<SourceRecord> records = new ArrayList<>(BATCH);
    while (records.size() < BATCH && inserts.hasNext()) {
      addRows(inserts.next(), records);
    }
    return records;
  }

  @Override
  public void stop() {}

  private void addRows(Insert insert, List<SourceRecord> records) {
    Workload workload = Workload.tablets(setting("workload"), 1);
    String database = workload.database();
    String device = workload.deviceName(insert.device());
    String topic = setting("topic");
    String cluster = setting("cluster");
    int node = Integer.parseInt(setting("node"));
    String region = setting("region");
    String key = cluster + "/" + node + "/" + region;
    Map<String, String> partition = Map.of("wal", key);
    Map<String, Long> offset = Map.of("file", insert.file(), "entry", insert.entry());
    for (int row = 0; row < SHAPE.rowsPerInsert(); row++) {
      long time = insert.time() + row * Workload.TIME_STEP;
      Struct source =
          struct(
              SOURCE,
              cluster,
              node,
              region,
              0L,
              insert.file(),
              insert.entry(),
              row,
              insert.searchIndex(),
              "ms");
      // Attached while empty, so that Struct.put does not validate each cell a second time.
      Struct values = new Struct(VALUES);
      Struct value = struct(ROW, "insert", database, device, time, values, source);
      for (Field column : VALUES.fields()) {
        values.put(column, Workload.value(insert.device(), time, column.index()));
      }
      records.add(
          new SourceRecord(partition, offset, topic, Schema.STRING_SCHEMA, key, ROW, value));
    }
  }

  private String setting(String key) {
    return Objects.requireNonNull(config.get(key), key);
  }

  /** Fields beyond the given values stay null. */
  private static Struct struct(Schema schema, Object... values) {
    Struct struct = new Struct(schema);
    for (int i = 0; i < values.length; i++) {
      struct.put(schema.fields().get(i), values[i]);
    }
    return struct;
  }

  private static Schema valuesSchema() {
    SchemaBuilder builder = SchemaBuilder.struct().optional();
    SHAPE.columnNames().forEach(name -> builder.field(name, Schema.OPTIONAL_FLOAT64_SCHEMA));
    return builder.build();
  }
}
