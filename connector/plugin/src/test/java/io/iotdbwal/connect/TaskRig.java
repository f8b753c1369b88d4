package io.iotdbwal.connect;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.iotdbwal.catalog.CatalogFeed;
import io.iotdbwal.connection.Connection;
import io.iotdbwal.connection.ConnectionSettings;
import io.iotdbwal.io.Platform;
import io.iotdbwal.io.Threads;
import io.iotdbwal.testing.FaultyDisk;
import io.iotdbwal.testing.ManualThreads;
import io.iotdbwal.testing.ManualTime;
import io.iotdbwal.testing.ManualWatchers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.slf4j.LoggerFactory;

/**
 * Plays the worker for one real task, named {@code plant}. Time is simulated: it passes only while
 * the task waits. Nothing is acknowledged or stored until the test says so.
 */
public final class TaskRig implements AutoCloseable {
  public static final String GAPS = "iotdb-gaps";
  public static final String HEARTBEATS = "iotdb-heartbeat";
  public static final String NOTIFICATIONS = "iotdb-notifications";
  public static final String SCHEMA = "iotdb-schema";
  public static final String DEVICES = "iotdb-devices";

  /** Longer than the listing interval, a fragment's wait and the first retries together. */
  private static final long SETTLE_MILLIS = 3000;

  private static final ObjectMapper JSON = new ObjectMapper();

  public final ManualTime time;
  public final FaultyDisk disk;
  public final MemoryOffsets offsets = new MemoryOffsets();

  /** In use after {@link #withoutThreads}. */
  public final ManualThreads jobs = new ManualThreads();

  /** In use after {@link #withoutThreads}. */
  public final ManualWatchers watchers;

  private final Map<String, String> settings = new HashMap<>();
  private final JsonConverter converter = converter();
  private final Logger logger = (Logger) LoggerFactory.getLogger("io.iotdbwal");
  private final ListAppender<ILoggingEvent> log = new ListAppender<>();
  private final List<SourceRecord> sent = new ArrayList<>();
  private int acknowledged;
  private int committed;
  private Threads threads = Threads.SYSTEM;
  private Delivery delivery = Delivery.EXACTLY_ONCE;
  private BiFunction<ConnectionSettings, String, Connection> opener = Connection::open;
  private CatalogFeed catalog;
  private IoTDBWalSourceTask task;

  /** What becomes of the records whose offsets are not stored when the task stops. */
  public enum Delivery {
    /** They vanish with their aborted transaction. */
    EXACTLY_ONCE,
    /** They stay in Kafka, and the next task starts from the stale offset. */
    AT_LEAST_ONCE
  }

  public TaskRig(Path dataNode) {
    this(dataNode, new ManualTime());
  }

  private TaskRig(Path dataNode, ManualTime time) {
    this(dataNode, time, new FaultyDisk(time), new ManualWatchers(time));
  }

  /** For a disk other than the real one. */
  public TaskRig(Path dataNode, ManualTime time, FaultyDisk disk, ManualWatchers watchers) {
    this.time = time;
    this.disk = disk;
    this.watchers = watchers;
    settings.put("name", "plant");
    settings.put("iotdb.datanode.dir", dataNode.toString());
    settings.put("slot.min.free.percent", "0");
    settings.put("poll.interval.ms", "1000");
    log.start();
    logger.addAppender(log);
  }

  public static JsonConverter converter() {
    JsonConverter converter = new JsonConverter();
    converter.configure(Map.of("schemas.enable", "false"), false);
    return converter;
  }

  /** Checks the whole value against its schema, as a converter or a transformation may. */
  public static void validate(SourceRecord record) {
    if (record.valueSchema() != null || record.value() != null) {
      ConnectSchema.validateValue(record.valueSchema(), record.value());
    }
  }

  /** Takes effect at the next start. */
  public TaskRig set(String key, Object value) {
    settings.put(key, value.toString());
    return this;
  }

  public TaskRig unset(String key) {
    settings.remove(key);
    return this;
  }

  /** The default is exactly-once. */
  public TaskRig deliver(Delivery how) {
    delivery = how;
    return this;
  }

  /** From the next start, the test gives {@link #jobs} their turns and {@link #watchers} events. */
  public TaskRig withoutThreads() {
    threads = jobs;
    disk.watchWith(watchers);
    return this;
  }

  /** From the next start, the task has this in place of a connection's readings. */
  public TaskRig catalog(CatalogFeed feed) {
    catalog = feed;
    return this;
  }

  /** From the next start, the task has a connection, which this opens. It contacts no address. */
  public TaskRig connectWith(BiFunction<ConnectionSettings, String, Connection> fake) {
    opener = fake;
    return set("iotdb.node.urls", "127.0.0.1:1").set("iotdb.user", "u").set("iotdb.password", "p");
  }

  public TaskRig start() {
    Platform platform = new Platform(disk, time, threads);
    task = start(new IoTDBWalSourceTask(platform, opener, catalog), settings, offsets);
    return this;
  }

  /** Starts a task as a worker does, for tests that play the rest of the worker themselves. */
  public static IoTDBWalSourceTask startTask(
      Platform platform, Map<String, String> settings, OffsetStorageReader offsets) {
    return start(new IoTDBWalSourceTask(platform, Connection::open, null), settings, offsets);
  }

  private static IoTDBWalSourceTask start(
      IoTDBWalSourceTask started, Map<String, String> settings, OffsetStorageReader offsets) {
    started.initialize(
        new SourceTaskContext() {
          @Override
          public Map<String, String> configs() {
            return settings;
          }

          @Override
          public OffsetStorageReader offsetStorageReader() {
            return offsets;
          }
        });
    started.start(Map.copyOf(settings));
    return started;
  }

  /** Stops the task. The offsets that were not committed are lost: see {@link Delivery}. */
  public TaskRig stop() {
    if (task != null) {
      task.stop();
      task = null;
    }
    if (delivery == Delivery.EXACTLY_ONCE) {
      sent.subList(committed, sent.size()).clear();
    }
    committed = sent.size();
    acknowledged = committed;
    return this;
  }

  /** Commits, stops and starts. */
  public TaskRig restart() {
    return commit().stop().start();
  }

  /** One poll's records, heartbeats included. */
  public List<SourceRecord> poll() {
    try {
      List<SourceRecord> records = Objects.requireNonNullElse(task.poll(), List.of());
      records.forEach(TaskRig::validate);
      sent.addAll(records);
      return records;
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** Polls for this much simulated time. */
  public TaskRig run(long millis) {
    for (long until = time.monotonicMillis() + millis; time.monotonicMillis() < until; ) {
      long before = time.monotonicMillis();
      if (poll().isEmpty() && time.monotonicMillis() == before) {
        time.advance(100); // A task that is about to fail does not wait on its watcher.
      }
    }
    return this;
  }

  /** Polls until nothing but heartbeats has come for three simulated seconds. */
  public TaskRig drain() {
    for (int from = -1; from < 0 || !onlyHeartbeatsFrom(from); run(SETTLE_MILLIS)) {
      from = sent.size();
    }
    return this;
  }

  /**
   * Drains, stores the offsets and lets the task read them back, until that brings nothing new. It
   * needs {@link #withoutThreads}.
   */
  public TaskRig settle() {
    for (int from = -1; from < 0 || !onlyHeartbeatsFrom(from); ) {
      drain().commit();
      jobs.turn(ManualThreads.RECLAIM);
      from = sent.size();
      drain().commit();
    }
    return this;
  }

  /** Tells the task that Kafka has every record so far. */
  public TaskRig acknowledge() {
    sent.subList(acknowledged, sent.size()).forEach(record -> task.commitRecord(record, null));
    acknowledged = sent.size();
    return this;
  }

  /** As {@link #acknowledge}, except for some records, which it returns. */
  public List<SourceRecord> acknowledgeExcept(Predicate<SourceRecord> withheld) {
    List<SourceRecord> records = sent.subList(acknowledged, sent.size());
    acknowledge(records.stream().filter(withheld.negate()).toList());
    acknowledged = sent.size();
    return records.stream().filter(withheld).toList();
  }

  /** Tells the task that Kafka has these records, whether or not it was told before. */
  public TaskRig acknowledge(List<SourceRecord> records) {
    records.forEach(record -> task.commitRecord(record, null));
    return this;
  }

  /** Acknowledges everything, and stores its offsets. */
  public TaskRig commit() {
    return acknowledge().commitFirst(sent.size());
  }

  /** Stores the offsets of this many of {@link #sent}. */
  public TaskRig commitFirst(int count) {
    Map<Map<String, ?>, Map<String, ?>> latest = new HashMap<>();
    for (SourceRecord record : sent.subList(committed, count)) {
      latest.put(record.sourcePartition(), record.sourceOffset());
    }
    latest.forEach(offsets::put);
    committed = count;
    return this;
  }

  /** How many of {@link #sent} have their offsets stored. */
  public int committed() {
    return committed;
  }

  /** Every record that Kafka would hold, in the order sent. */
  public List<SourceRecord> sent() {
    return List.copyOf(sent);
  }

  /** The values on the data topics. */
  public List<JsonNode> records() {
    List<String> others = List.of(GAPS, HEARTBEATS, NOTIFICATIONS, SCHEMA, DEVICES);
    return sent.stream()
        .filter(record -> !others.contains(record.topic()))
        .map(this::json)
        .toList();
  }

  /** The times of the inserts among {@link #records}. */
  public List<Long> times() {
    return records().stream().filter(r -> r.has("time")).map(r -> r.get("time").asLong()).toList();
  }

  public List<JsonNode> gaps() {
    return on(GAPS);
  }

  public List<JsonNode> notifications() {
    return on(NOTIFICATIONS);
  }

  public List<JsonNode> heartbeats() {
    return on(HEARTBEATS);
  }

  /** A record's value as a consumer gets it. */
  public JsonNode json(SourceRecord record) {
    try {
      return JSON.readTree(
          converter.fromConnectData(record.topic(), record.valueSchema(), record.value()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public long gauge(String region, String attribute) {
    return (Long) attribute("region", ",region=" + ObjectName.quote(region), attribute);
  }

  public JsonNode diagnostics(String region) throws IOException {
    return JSON.readTree(
        (String) attribute("region", ",region=" + ObjectName.quote(region), "Diagnostics"));
  }

  /** An attribute of this connector's MBean of a type, or null if there is no such MBean. */
  public Object attribute(String type, String moreKeys, String attribute) {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    String pattern = "io.iotdbwal:type=%s,connector=%s%s,*";
    try {
      ObjectName like =
          new ObjectName(pattern.formatted(type, ObjectName.quote(settings.get("name")), moreKeys));
      for (ObjectName name : server.queryNames(like, null)) {
        return server.getAttribute(name, attribute);
      }
      return null;
    } catch (JMException e) {
      throw new AssertionError(e);
    }
  }

  /** Everything logged since the rig was made. */
  public List<ILoggingEvent> log() {
    synchronized (log) {
      return List.copyOf(log.list);
    }
  }

  /** The messages at WARN and above. */
  public List<String> warnings() {
    return log().stream()
        .filter(event -> event.getLevel().isGreaterOrEqual(Level.WARN))
        .map(ILoggingEvent::getFormattedMessage)
        .toList();
  }

  @Override
  public void close() {
    offsets.setDown(false);
    stop();
    logger.detachAppender(log);
  }

  private List<JsonNode> on(String topic) {
    return sent.stream().filter(record -> record.topic().equals(topic)).map(this::json).toList();
  }

  private boolean onlyHeartbeatsFrom(int from) {
    return sent.subList(from, sent.size()).stream().allMatch(r -> r.topic().equals(HEARTBEATS));
  }
}
