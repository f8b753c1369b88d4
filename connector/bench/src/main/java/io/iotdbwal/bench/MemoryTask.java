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
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.io.SerializedString;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.ByteArrayBuilder;

/**
 * Connect's own limit: a task that makes the connector's {@code row} records without reading or
 * decoding anything. Like ours, it writes their JSON on a second thread. The benchmark compares the
 * bytes that the two put into Kafka.
 */
public final class MemoryTask extends SourceTask {
  private static final Workload SHAPE = Workload.tablets("", 1);
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .rootValueSeparator((String) null)
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .build();
  private static final List<SerializedString> COLUMNS =
      SHAPE.columnNames().stream().map(SerializedString::new).toList();

  private final ByteArrayBuilder buffer = new ByteArrayBuilder();
  private final JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), buffer);
  private final BlockingQueue<List<SourceRecord>> batches = new ArrayBlockingQueue<>(1);
  private final Thread writer = new Thread(this::writeBatches, "memory-writer");
  private Map<String, String> config = Map.of();
  private Iterator<Insert> inserts = Collections.emptyIterator();

  /** The fields of a record but its columns. */
  private enum Name {
    OP,
    DATABASE,
    DEVICE,
    TIME,
    VALUES,
    SOURCE,
    CLUSTER,
    NODE,
    REGION,
    EPOCH,
    FILE,
    ENTRY,
    ROW,
    SEARCH_INDEX,
    TIME_UNIT,
    SNAPSHOT;

    @SuppressWarnings("ImmutableEnumChecker") // It only caches its bytes.
    private final SerializedString encoded = new SerializedString(name().toLowerCase(Locale.ROOT));
  }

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
    writer.start();
  }

  @Override
  public @Nullable List<SourceRecord> poll() throws InterruptedException {
    return batches.poll(100, TimeUnit.MILLISECONDS);
  }

  @Override
  public void stop() {
    writer.interrupt();
  }

  private void writeBatches() {
    int size = Integer.parseInt(setting("max.batch.size"));
    try {
      while (inserts.hasNext()) {
        List<SourceRecord> records = new ArrayList<>(size);
        while (records.size() < size && inserts.hasNext()) {
          addRows(inserts.next(), records);
        }
        batches.put(records);
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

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
      json.writeStartObject();
      field(Name.OP).writeString("insert");
      field(Name.DATABASE).writeString(database);
      field(Name.DEVICE).writeString(device);
      field(Name.TIME).writeNumber(time);
      field(Name.VALUES).writeStartObject();
      for (int column = 0; column < COLUMNS.size(); column++) {
        json.writeName(COLUMNS.get(column)).writeNumber(SHAPE.value(insert.device(), time, column));
      }
      json.writeEndObject();
      field(Name.SOURCE).writeStartObject();
      field(Name.CLUSTER).writeString(cluster);
      field(Name.NODE).writeNumber(node);
      field(Name.REGION).writeString(region);
      field(Name.EPOCH).writeNumber(0);
      field(Name.FILE).writeNumber(insert.file());
      field(Name.ENTRY).writeNumber(insert.entry());
      field(Name.ROW).writeNumber(row);
      field(Name.SEARCH_INDEX).writeNumber(insert.searchIndex());
      field(Name.TIME_UNIT).writeString("ms");
      field(Name.SNAPSHOT).writeNull();
      json.writeEndObject().writeEndObject().flush();
      byte[] value = buffer.toByteArray();
      buffer.reset();
      records.add(
          new SourceRecord(
              partition, offset, topic, Schema.STRING_SCHEMA, key, Schema.BYTES_SCHEMA, value));
    }
  }

  private JsonGenerator field(Name name) {
    return json.writeName(name.encoded);
  }

  private String setting(String key) {
    return Objects.requireNonNull(config.get(key), key);
  }
}
