package io.iotdbwal.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.Database;
import io.iotdbwal.catalog.ReplicaSet;
import io.iotdbwal.catalog.TreeTtl;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.client.apply.Device;
import io.iotdbwal.client.apply.Origin;
import io.iotdbwal.io.Time;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A model of IoTDB, its log, a connector and Kafka on one clock, for timings that no server gives
 * on demand. It has one tree database, and each device has the one measurement v.
 */
final class World implements Rounds.Sides, Time {
  static final String DATABASE = "root.db";
  static final String TOPIC = "iotdb.root.db";
  static final long START = 1_800_000_000_000L;

  private static final int TICK_MILLIS = 50;
  private static final int REGIONS = 2;

  record Key(int device, long time) implements Comparable<Key> {
    @Override
    public int compareTo(Key other) {
      return device != other.device ? device - other.device : Long.compare(time, other.time);
    }
  }

  private record Message(int partition, String json, long loggedAt) {}

  final Map<Key, Long> held = new TreeMap<>();

  /** What a scan returns in place of a cell's value. A query for its time alone does not. */
  final Map<Key, Long> misread = new HashMap<>();

  final List<TreeTtl> ttls = new ArrayList<>();
  Runnable eachTick = () -> {};
  Runnable afterScan = () -> {};
  long firstReadMillis;
  long lagMillis;
  long logDelayMillis;
  long bufferedMax = Long.MAX_VALUE;
  long heartbeatMillis = 5000;
  long workerClockAhead;
  boolean connectorRuns = true;
  boolean losing;
  boolean keysByDevice;
  boolean skipsDeletes;
  boolean trimmed;
  int failingFromScan = Integer.MAX_VALUE;
  boolean weakReads;
  List<String> nodesDown = List.of();
  String snapshot;
  int node = 1;

  /** That of the node's records. With one, the heartbeats are that node's too. */
  Integer term;

  /** The owner of all regions in the catalog, or null if regions have no owners. */
  Integer owner;

  String ownerStatus = "Running";
  int listedRegions = REGIONS;
  boolean regionsHidden;
  Set<Origin> localRegions = Set.of();
  TimeRange range = TimeRange.ALL;
  Long retainedFrom;
  Long expiredBefore;

  private final Path dir;
  private final List<Message> buffer = new ArrayList<>();
  private final Queue<Message> log = new ArrayDeque<>();
  private final Queue<Message> kafka = new ArrayDeque<>();
  private final Queue<String> heartbeats = new ArrayDeque<>();
  private long now = START;
  private long writtenAt;
  private long heartbeatAt;
  private long entries;
  private long offset;
  private Evidence evidence;
  private Changes changes;

  World(Path dir) {
    this.dir = dir;
  }

  void insert(int device, long time, long value) {
    held.put(new Key(device, time), value);
    publish(device, time, value);
  }

  /** Logs an insert that IoTDB does not hold. */
  void publish(int device, long time, long value) {
    append(
        device % REGIONS,
        keysByDevice ? REGIONS + device : device % REGIONS,
        "\"op\":\"insert\",\"device\":\"%s\",\"time\":%d,\"values\":{\"v\":%d}"
            .formatted(device(device).path(), time, value));
  }

  /** Deletes from one device, or from all if it is negative. */
  void delete(int device, long from, long to) {
    held.keySet()
        .removeIf(
            key -> (device < 0 || key.device == device) && key.time >= from && key.time <= to);
    for (int region = 0; region < REGIONS; region++) {
      if (device < 0 || device % REGIONS == region) {
        publishDelete(
            region, device < 0 ? DATABASE + ".**" : device(device).path() + ".v", from, to);
      }
    }
  }

  void publishDelete(int region, String path, long from, long to) {
    append(
        region,
        region,
        "\"op\":\"delete\",\"delete\":[{\"paths\":[\"%s\"],\"from\":%d,\"to\":%d}]"
            .formatted(path, from, to));
  }

  void publishRaw(String json) {
    kafka.add(new Message(0, json, now));
  }

  /** Makes a node the owner, whose positions begin anew. */
  void handOver(int newOwner, int newTerm) {
    owner = newOwner;
    node = newOwner;
    term = newTerm;
    entries = 0;
  }

  /** Makes changes that another node sends, at higher positions than the owner's. */
  void sendAs(int otherNode, Integer otherTerm, Runnable sent) {
    node = otherNode;
    Integer present = term;
    term = otherTerm;
    entries += 1000;
    sent.run();
    entries -= 1000;
    term = present;
    node = owner;
  }

  /** Makes changes that never reach Kafka. */
  void lose(Runnable lost) {
    losing = true;
    lost.run();
    losing = false;
  }

  Report verifyExpecting(Outcome.Kind verdict, Map<Outcome, Long> cells) throws Exception {
    Report report = verify();
    assertThat(report.totals()).isEqualTo(cells);
    assertThat(report.verdict()).isEqualTo(verdict);
    return report;
  }

  Report verify() throws IOException, InterruptedException {
    Publishing publishing =
        new Publishing(
            "iotdb",
            scope -> "iotdb." + scope,
            "iotdb-heartbeat",
            heartbeatMillis,
            name -> true,
            name -> true,
            name -> true,
            skipsDeletes,
            keysByDevice,
            owner != null,
            false,
            false,
            false);
    Check check =
        new Check(
            publishing,
            null,
            range,
            retainedFrom,
            180_000,
            dir,
            localRegions,
            device -> expiredBefore);
    try (RowStore rows = new RowStore(new RowSorter(dir, 1 << 16))) {
      evidence = new Evidence(check, "c", "ms", rows);
      evidence.owners.update(catalog());
      changes = new Changes(evidence, "c");
      if (trimmed) {
        evidence.trimmedTopics.add(TOPIC);
      }
      Rounds rounds = new Rounds(evidence, this, this, text -> {});
      List<Findings> findings = rounds.run();
      return new Summary(evidence, changes.ofOtherClusters()).of(findings, rounds.problems());
    }
  }

  @Override
  public void readKafka() {
    pause(TICK_MILLIS);
    evidence.heartbeats.beginReading(now);
    while (!heartbeats.isEmpty()) {
      evidence.heartbeats.accept(heartbeats.remove().getBytes(UTF_8));
    }
    while (!kafka.isEmpty()) {
      Message message = kafka.remove();
      changes.accept(TOPIC, message.partition, offset++, message.json.getBytes(UTF_8));
    }
    pause(firstReadMillis);
    firstReadMillis = 0;
  }

  @Override
  public void scan(Scan scan, Predicate<String> databases, List<Findings.Row> alone) {
    scan.catalog = catalog();
    scan.weakReads = weakReads;
    scan.nodesDown = nodesDown;
    for (int device = 0; device < 10; device++) {
      pause(TICK_MILLIS);
      if (scan.number >= failingFromScan && device > 0) {
        scan.lostConnection = "Connection reset";
        scan.failures.put(new Scope(DATABASE, null), scan.lostConnection);
        return;
      }
      for (Map.Entry<Key, Long> cell : held.entrySet()) {
        Key key = cell.getKey();
        if (key.device == device && range.contains(key.time)) {
          select(key, new Reading(scan.number, false), misread.getOrDefault(key, cell.getValue()));
        } else if (key.device == device && key.time > range.to()) {
          scan.newest.merge(device(device), key.time, Math::max);
        }
      }
    }
    for (Findings.Row row : alone) {
      String path = row.device().path();
      Key key = new Key(path.charAt(path.length() - 1) - '0', row.time());
      select(key, new Reading(scan.number, true), held.get(key));
    }
    afterScan.run();
  }

  @Override
  public void pause(long millis) {
    for (long end = now + millis; now < end; ) {
      now += TICK_MILLIS;
      eachTick.run();
      if (now - writtenAt >= logDelayMillis || buffer.size() >= bufferedMax) {
        buffer.forEach(each -> log.add(new Message(each.partition, each.json, now)));
        buffer.clear();
      }
      if (connectorRuns) {
        runConnector();
      }
    }
  }

  @Override
  public long wallMillis() {
    return now;
  }

  @Override
  public long monotonicMillis() {
    return now - START;
  }

  private Catalog catalog() {
    List<ReplicaSet> regions =
        owner == null || regionsHidden
            ? null
            : IntStream.range(0, listedRegions)
                .mapToObj(id -> new ReplicaSet(id, DATABASE, Map.of(owner, ownerStatus)))
                .toList();
    List<Database> databases = List.of(new Database(DATABASE, false, null));
    return new Catalog(now, now, databases, List.of(), ttls, regions, null, null);
  }

  private void runConnector() {
    while (!log.isEmpty() && log.element().loggedAt <= now - lagMillis) {
      kafka.add(log.remove());
    }
    if (now >= heartbeatAt) {
      heartbeatAt = now + heartbeatMillis;
      long clock = now + workerClockAhead;
      for (int region = 0; region < REGIONS; region++) {
        heartbeats.add(
            "{\"cluster\":\"c\",\"node\":%d,\"term\":%d,\"region\":\"%s-%d\",\"sent_at\":%d,\"complete_at\":%d}"
                .formatted(
                    term == null ? 1 : node, term, DATABASE, region, clock, clock - lagMillis));
      }
    }
  }

  private void append(int region, int partition, String fields) {
    writtenAt = now;
    String source =
        "\"cluster\":\"c\",\"node\":%d,\"term\":%d,\"region\":\"%s-%d\",\"epoch\":0,\"file\":0,\"entry\":%d,\"row\":0%s"
            .formatted(
                node,
                term,
                DATABASE,
                region,
                entries++,
                snapshot == null ? "" : ",\"snapshot\":\"" + snapshot + "\"");
    if (!losing) {
      String json = "{%s,\"database\":\"%s\",\"source\":{%s}}".formatted(fields, DATABASE, source);
      buffer.add(new Message(partition, json, now));
    }
  }

  private void select(Key key, Reading reading, Long value) {
    evidence.rows.addSelected(device(key.device), key.time, reading, List.of("v"), i -> value);
  }

  private static Device device(int number) {
    return Device.ofPath(DATABASE, DATABASE + ".d" + number);
  }
}
