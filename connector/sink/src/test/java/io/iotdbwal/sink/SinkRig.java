package io.iotdbwal.sink;

import java.sql.Blob;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.storage.SimpleHeaderConverter;

/** The sink on a real database, with a simulated worker and clock. */
final class SinkRig implements AutoCloseable {
  final FakeKafka kafka = new FakeKafka();
  final Map<String, String> settings;
  Function<byte[], Object> converter = json(false);
  long now = 1_000_000;

  private final Set<TopicPartition> assigned = new HashSet<>();
  private RunningSink sink;

  SinkRig(Map<String, String> connection) {
    settings = new HashMap<>(connection);
    settings.put("topics.regex", ".*");
  }

  /** Kafka's own converter. */
  static Function<byte[], Object> json(boolean schemas) {
    JsonConverter converter = new JsonConverter();
    converter.configure(Map.of("schemas.enable", schemas), false);
    return value -> converter.toConnectData("", value).value();
  }

  /** Sends changes of a region. Each region has a topic of its own, named after it. */
  @SafeVarargs
  final void send(String region, Map<String, Object>... changes) {
    for (Map<String, Object> change : changes) {
      sendWithFloats(region, change, null);
    }
  }

  void sendWithFloats(String region, Map<String, Object> change, String header) {
    change.putIfAbsent("source", Records.source(region));
    kafka.append(region, now, "c/1/" + region, Json.bytes(change), header);
  }

  /** Sends changes of the region {@code r1} from a node. Without a term, each has a topic. */
  @SafeVarargs
  final void sendFrom(int node, Integer term, Map<String, Object>... changes) {
    for (Map<String, Object> change : changes) {
      Map<String, Object> source = Records.source("r1");
      source.putAll(Records.map("node", node, "term", term));
      byte[] value = Json.bytes(Records.with(change, "source", source));
      if (term == null) {
        kafka.append("node" + node, now, "c/" + node + "/r1", value, null);
      } else {
        kafka.append("owner", now, "c/r1", value, null);
      }
    }
  }

  void sendTo(String topic, Map<String, Object> record) {
    kafka.append(topic, now, "key", Json.bytes(record), null);
  }

  /** One turn of the worker, a tenth of a second after the last. Returns whether records came. */
  boolean poll() {
    if (sink == null) {
      kafka.reconnect();
      assigned.clear();
      sink = new RunningSink(new SinkConfig(settings), kafka, () -> Instant.ofEpochMilli(now));
    }
    Set<TopicPartition> added = kafka.assignment();
    added.removeAll(assigned);
    assigned.addAll(added);
    sink.assign(added);
    now += 100;
    List<SinkRecord> records = kafka.poll().stream().map(this::convert).toList();
    sink.put(records);
    return !records.isEmpty();
  }

  /** Polls until nothing has come for half a second. */
  void drain() {
    for (int quiet = 0; quiet < 5; ) {
      quiet = poll() ? 0 : quiet + 1;
    }
  }

  void runFor(long millis) {
    for (long end = now + millis; now < end; ) {
      poll();
    }
  }

  RunningSink sink() {
    return sink;
  }

  /** Ends the task without a flush. The next poll starts another. */
  void crash() {
    if (sink != null) {
      sink.close();
      sink = null;
    }
  }

  /** Each row as its values with a bar between them. Bytes are in hex. */
  List<String> query(String sql) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          Object value = result.getObject(i);
          boolean bytes = value instanceof byte[] || value instanceof Blob;
          row.add(bytes ? HexFormat.of().formatHex(result.getBytes(i)) : String.valueOf(value));
        }
        rows.add(row.toString());
      }
      return rows;
    } catch (SQLException e) {
      throw new AssertionError(sql, e);
    }
  }

  void execute(String sql) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new AssertionError(sql, e);
    }
  }

  Connection connect() throws SQLException {
    SinkConfig config = new SinkConfig(settings);
    return config.dialect().connect(config.url(), config.login());
  }

  @Override
  public void close() {
    crash();
  }

  private SinkRecord convert(FakeKafka.Stored stored) {
    ConnectHeaders headers = new ConnectHeaders();
    if (stored.floats() != null) {
      headers.add(
          SpecialFloats.HEADER,
          new SimpleHeaderConverter().toConnectHeader("", "", SqlText.bytes(stored.floats())));
    }
    return new SinkRecord(
        stored.topic(),
        0,
        null,
        stored.key(),
        null,
        stored.value() == null ? null : converter.apply(stored.value()),
        stored.offset(),
        stored.timestamp(),
        TimestampType.CREATE_TIME,
        headers);
  }
}
