package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.catalog.ReplicaSet;
import io.iotdbwal.e2e.OwnedCluster.Host;
import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.JavaProcess;
import io.iotdbwal.testing.servers.JsonText;
import io.iotdbwal.testing.servers.SandboxFiles;
import io.iotdbwal.testing.servers.TopicReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code replicated.inserts=owner} on three DataNodes, under overwrites and deletes. */
@ExtendWith(EndToEnd.class)
@Tag("faults")
class RegionOwnerIT {
  /**
   * Longer than IoTDB takes to replicate a write. When the leader changes, its replicas can apply
   * two changes of a cell in different orders if they are closer together than that.
   */
  private static final Duration REPLICATION = Duration.ofSeconds(5);

  /**
   * A FLUSH reaches all nodes at once, so it can overtake a table delete on its way to a follower.
   * The follower then does not log the delete, and a compaction can remove it before any scan.
   */
  private static final Duration BEFORE_FLUSH = Duration.ofSeconds(1);

  private final List<JsonNode> records = new ArrayList<>();
  private Scenario s;
  private OwnedCluster cluster;
  private Plant plant;
  private PlantWriter writer;
  private Mirror mirror;
  private TopicReader data;
  private SqlCopy sql;

  @BeforeEach
  void writeExistingData(Scenario scenario) {
    s = scenario;
    cluster = new OwnedCluster(s);
    plant = s.closeAfter(new Plant(cluster.hosts.get(0).node(), s.name));
    writer = s.closeAfter(new PlantWriter(plant));
    mirror = s.closeAfter(new Mirror(s.broker, s.name));
    data = s.closeAfter(s.broker.read(s.name + "\\..*"));
    writer.fill(30);
    writer.run(12);
    writer.pauseBeforeFlush(BEFORE_FLUSH);
    writer.start();
    sql = new SqlCopy(s.worker, s.name, List.of(DuckDbCopyIT.duckDb(s, s.name)));
  }

  @Test
  void aFirstStartSendsEachRowAndEachDeleteOnce() {
    takeSnapshots();
    writer.awaitRounds(20);
    writer.stop();
    writer.fill(1); // Opens the memtables, without which a table's delete is not logged.
    long unwritten = Plant.time(0, 100_000);
    plant.deleteAll(false, Plant.time(0, 0), Plant.time(0, 0));
    plant.deleteAll(false, unwritten, unwritten);
    plant.deleteAll(true, unwritten, unwritten);

    assertAllEqualSelect();
    assertThat(mirror.resentRows("initial"))
        .map(Delivery::row)
        .isNotEmpty()
        .doesNotHaveDuplicates();
    // These deletes change no row, so the topics can equal SELECT before they arrive.
    readUntil(
        "each region's last delete",
        () -> regionsDeleting(unwritten).containsAll(names(cluster.regions())));
    assertThat(regionsDeleting(unwritten))
        .containsExactlyInAnyOrderElementsOf(names(cluster.regions()));
    assertThat(records)
        .as("inserts that another replica accepted")
        .anyMatch(r -> r.at("/source/snapshot").isNull() && r.at("/source/search_index").isNull());
    assertNoHandover();
    for (Host host : cluster.hosts) {
      plant.flush();
      host.pipeline().awaitSlotDrained();
    }
    report();
  }

  @ParameterizedTest
  @ValueSource(strings = {"leader", "owner"})
  void aKilledNodeComesBackWithNoGapAndNoHandover(String role) {
    takeSnapshots();
    ReplicaSet region =
        cluster.regions().stream()
            .max(Comparator.comparing(each -> cluster.leader(each).id() != each.owner()))
            .orElseThrow();
    boolean wasBoth = cluster.leader(region).id() == region.owner();
    Host victim = role.equals("leader") ? cluster.leader(region) : cluster.host(region.owner());
    writer.awaitRounds(10);
    writer.stop();
    plant.connectTo(cluster.otherThan(victim).node());

    CompletableFuture<Void> appends = appendUntilDown(victim);
    cluster.kill(victim);
    appends.join();
    // A restarted leader sends its last writes again, which would undo overwrites on its follower.
    writer.keepToNewSteps();
    writeWhileANodeIsDown();
    cluster.restart(victim);
    assertAllEqualSelect();
    writer.keepTo(List.of(0, 1, 2), 0);
    writer.run(20);

    assertAllEqualSelect();
    assertNoHandover();
    assertThat(Mirror.texts(mirror.notifications, "causes"))
        .isSubsetOf("history", "crash", "unlogged_delete");
    report("killed", role, "which is both", wasBoth);
  }

  /** The rows get a partition of their own, so that no compaction removes the delete. */
  @Test
  void aTableDeleteThatOnlyTheStandbyLogsIsRepaired() {
    takeSnapshots();
    writer.stop();
    long time = Plant.time(5, 1);
    plant.devices(true).forEach(pump -> plant.insertTablet(writer.rows(pump, List.of(5), 0, 10)));
    readUntil("the new rows", () -> difference().isEmpty() && regionsInserting(time).size() == 2);
    ReplicaSet region =
        cluster.regions().stream()
            .filter(each -> regionsInserting(time).contains(each.region()))
            .max(Comparator.comparing(each -> cluster.leader(each).id() != each.owner()))
            .orElseThrow();
    boolean follows = cluster.leader(region).id() != region.owner();
    try (IotdbClient client = cluster.host(region.owner()).node().tree()) {
      client.execute("FLUSH ON LOCAL");
    }

    plant.deleteAll(true, time, time);

    readUntil("the repair", () -> !repairsUpTo(time, region).isEmpty());
    assertAllEqualSelect();
    assertThat(logOf(cluster.standby(region), region)).contains("\"from\":" + time);
    assertThat(logOf(cluster.host(region.owner()), region)).doesNotContain("\"from\":" + time);
    assertThat(repairsUpTo(time, region))
        .map(news -> news.get("causes").toString())
        .containsExactly("[\"unlogged_delete\"]");
    assertNoHandover();
    report("the owner is a follower", follows);
  }

  @Test
  void aRegionMigratesAwayFromItsOwner() {
    takeSnapshots();
    ReplicaSet region = cluster.regions().get(0);
    Host old = cluster.host(region.owner());

    migrate(region, old);

    awaitRepairedHandovers(List.of(region));
    assertAllEqualSelect();
    assertThat(mirror.gaps).hasSize(1);
    Host successor = cluster.host(cluster.region(region.regionId()).owner());
    assertThat(gauge(successor, region, "iotdb_wal_handovers")).hasValue(1);
    assertThat(gauge(successor, region, "iotdb_wal_owned")).hasValue(1);
    assertThat(gauge(old, region, "iotdb_wal_owned")).hasValue(0);
    awaitSlotWithout(old, region);
    report();
  }

  @Test
  void theOldOwnersWorkerIsDownMeanwhileAndComesBackWithAFullSlot() {
    takeSnapshots();
    ReplicaSet region = cluster.regions().get(cluster.regions().size() - 1);
    Host old = cluster.host(region.owner());
    cluster.pin(old);
    old.worker().process().kill();
    writer.awaitRounds(20);

    migrate(region, old);
    awaitRepairedHandovers(List.of(region));
    assertThat(SandboxFiles.list(old.slot().resolve("regions").resolve(region.region())))
        .flatMap(SandboxFiles::list)
        .as("the old owner's unpublished files")
        .anyMatch(file -> file.toString().endsWith(".wal"));
    int before = sentBy(old, region);
    old.worker().start().awaitReady();
    awaitSlotWithout(old, region);

    assertAllEqualSelect();
    assertThat(sentBy(old, region)).isPositive().isEqualTo(before);
    assertThat(mirror.gaps).hasSize(1);
    report();
  }

  @Test
  void anOwnerIsLostWithItsDiskAndIsReplaced() {
    takeSnapshots();
    Host lost = cluster.host(cluster.regions().get(0).owner());
    Host other = cluster.otherThan(lost);
    List<ReplicaSet> owned = cluster.ownedBy(lost);
    plant.connectTo(other.node());
    lost.worker().process().kill();
    writer.awaitRounds(10);
    writer.stop();

    cluster.destroy(lost);
    writeWhileANodeIsDown();
    assertNoRunningOwner(other, owned);
    writer.spaceChangesBy(REPLICATION);
    cluster.addNode();
    List<ReplicaSet> before = cluster.regions();
    cluster.remove(lost);
    writer.start();

    // The new node can also outrank the owner of a region of which it gets a replica.
    List<ReplicaSet> moved =
        before.stream()
            .filter(r -> !r.owner().equals(cluster.region(r.regionId()).owner()))
            .toList();
    assertThat(names(moved)).containsAll(names(owned));
    awaitRepairedHandovers(moved);
    assertAllEqualSelect();
    assertThat(mirror.gaps)
        .map(gap -> gap.get("region").asText())
        .containsExactlyInAnyOrderElementsOf(names(moved));
    report("regions of the lost owner", owned.size());
  }

  @Test
  void connectorsThatRunUnderSkipAreSwitchedToOwner() {
    for (Host host : cluster.hosts) {
      Map<String, String> skip = new HashMap<>(host.pipeline().config);
      skip.putAll(Map.of("replicated.inserts", "skip", "snapshot.mode", "no_data"));
      host.worker().rest().put(s.name, skip);
    }
    readUntil(
        "records of every replica",
        () ->
            cluster.regions().stream()
                .allMatch(
                    region ->
                        region.statuses().keySet().stream()
                            .allMatch(node -> sentBy(cluster.host(node), region) > 0)));

    cluster.hosts.forEach(host -> host.worker().rest().stop(s.name));
    writer.awaitRounds(10);
    for (Host host : cluster.hosts) {
      host.worker().rest().put(s.name, host.pipeline().config);
      host.worker().rest().resume(s.name);
    }

    awaitRepairedHandovers(cluster.regions());
    assertAllEqualSelect();
    assertThat(mirror.gaps).hasSize(Plant.REGIONS);
    report();
  }

  private void takeSnapshots() {
    cluster.hosts.forEach(host -> host.pipeline().start());
    readUntil(
        "every region's snapshot",
        () -> mirror.notifications("COMPLETED", "initial").size() == Plant.REGIONS);
  }

  private void migrate(ReplicaSet region, Host from) {
    writer.spaceChangesBy(REPLICATION);
    cluster.migrate(region, from);
  }

  /** Returns once the writes have begun. The last of them may fail. */
  private CompletableFuture<Void> appendUntilDown(Host host) {
    int cells = plant.written().size();
    CompletableFuture<Void> appends =
        CompletableFuture.runAsync(
                () -> {
                  while (host.isUp()) {
                    writer.fill(1);
                  }
                })
            .exceptionally(refused -> null);
    await("the first appends").until(() -> plant.written().size() > cells + 200);
    return appends;
  }

  /** IoTDB refuses a FLUSH then. */
  private void writeWhileANodeIsDown() {
    writer.flushes(false);
    writer.run(15);
    writer.flushes(true);
  }

  private void assertNoRunningOwner(Host askedOn, List<ReplicaSet> regions) {
    for (ReplicaSet region : regions) {
      await("the gauge to show that the owner is down")
          .until(
              () -> gauge(askedOn, region, "iotdb_wal_owner_running"), OptionalLong.of(0)::equals);
    }
    for (String command : List.of("status", "doctor")) {
      JavaProcess run = s.command(askedOn.pipeline(), command);
      assertThat(run.awaitExit()).as(run::log).isNotZero();
      assertThat(run.log()).contains(names(regions)).contains("No running owner");
    }
  }

  private void awaitRepairedHandovers(List<ReplicaSet> regions) {
    readUntil(
        "the handovers of " + names(regions) + " to be repaired",
        () ->
            Mirror.texts(mirror.gaps, "region").containsAll(names(regions))
                && Mirror.texts(mirror.notifications, "repaired_gaps")
                    .equals(Mirror.texts(mirror.gaps, "id")));
    assertThat(mirror.gaps).map(gap -> gap.at("/files/0/cause").asText()).containsOnly("handover");
    writer.awaitRounds(10);
  }

  private void assertNoHandover() {
    assertThat(mirror.gaps).isEmpty();
    for (ReplicaSet region : cluster.regions()) {
      for (Host host : cluster.hosts) {
        assertThat(sentBy(host, region) > 0).isEqualTo(host.id() == region.owner());
        assertThat(gauge(host, region, "iotdb_wal_handovers")).hasValue(0);
      }
    }
  }

  /** Stops the writer, and checks the apply rules, the SQL sink and {@code verify}. */
  private void assertAllEqualSelect() {
    writer.stop();
    readUntil("the topics to equal SELECT", () -> isIdle() && difference().isEmpty());
    assertThat(mirror.copy.cells()).isNotEmpty();
    sql.eventually(
        "to equal SELECT, with no open gap",
        now -> {
          new Difference(now.cells(s.name), plant.select()).assertEmpty();
          assertThat(now.query("SELECT * FROM iotdb_gaps WHERE state <> 'repaired'")).isEmpty();
        });
    VerifyRun.text(s, running().get(0).pipeline()).exits(0);
  }

  private void awaitSlotWithout(Host host, ReplicaSet region) {
    await("the old owner's slot to have nothing of the region")
        .until(
            () ->
                SandboxFiles.list(host.slot().resolve("regions").resolve(region.region()))
                    .isEmpty());
  }

  private void readUntil(String what, BooleanSupplier condition) {
    try {
      await(what)
          .until(
              () -> {
                running().forEach(host -> host.worker().requireHealthy(s.name));
                writer.requireHealthy();
                mirror.read();
                data.drain(this::take);
                return condition.getAsBoolean();
              });
    } catch (ConditionTimeoutException e) {
      throw new AssertionError(
          "Waited in vain for %s, with %s\nGaps: %s\nNotifications: %s"
              .formatted(
                  what, difference().describe(plant.written()), mirror.gaps, mirror.notifications),
          e);
    }
  }

  private void take(ConsumerRecord<String, String> record) {
    JsonNode value = JsonText.parse(record.value());
    JsonNode source = value.get("source");
    String node = source.has("term") ? "" : source.get("node") + "/";
    assertThat(record.key())
        .isEqualTo(source.get("cluster").asText() + "/" + node + source.get("region").asText());
    records.add(value);
  }

  /** The region of each delete that begins at a time. */
  private List<String> regionsDeleting(long from) {
    return records.stream()
        .filter(record -> record.at("/delete/0/from").asLong() == from)
        .map(record -> record.at("/source/region").asText())
        .toList();
  }

  /** The regions that have sent a row with this time. */
  private Set<String> regionsInserting(long time) {
    return records.stream()
        .filter(record -> record.path("time").asLong() == time)
        .map(record -> record.at("/source/region").asText())
        .collect(Collectors.toSet());
  }

  private List<JsonNode> repairsUpTo(long time, ReplicaSet region) {
    return mirror.notifications("COMPLETED", "repair").stream()
        .filter(news -> news.get("region").asText().equals(region.region()))
        .filter(news -> news.get("to").asLong() == time)
        .toList();
  }

  /** What {@code dump} prints of a replica's WAL folder. */
  private String logOf(Host host, ReplicaSet region) {
    Path folder = host.node().dataDir().resolve("wal").resolve(region.region());
    JavaProcess dump = s.command(host.pipeline(), "dump", folder.toString());
    assertThat(dump.awaitExit()).as(dump::log).isZero();
    return dump.log();
  }

  private boolean isIdle() {
    return running().stream()
        .map(host -> host.pipeline().gauges())
        .allMatch(
            gauges ->
                gauges.sum("iotdb_wal_open_resyncs").orElse(0) == 0
                    && gauges.sum("iotdb_wal_bytes_behind").orElse(0) == 0);
  }

  private List<Host> running() {
    return cluster.hosts.stream().filter(host -> host.worker().process().isRunning()).toList();
  }

  private Difference difference() {
    return new Difference(mirror.copy.cells(), plant.select());
  }

  private int sentBy(Host host, ReplicaSet region) {
    return (int)
        records.stream()
            .map(record -> record.get("source"))
            .filter(source -> source.get("region").asText().equals(region.region()))
            .filter(source -> source.get("node").asInt() == host.id())
            .count();
  }

  private static OptionalLong gauge(Host host, ReplicaSet region, String name) {
    return host.pipeline().gauges().where("region", region.region()).sum(name);
  }

  private static Set<String> names(List<ReplicaSet> regions) {
    return regions.stream().map(ReplicaSet::region).collect(Collectors.toSet());
  }

  private void report(Object... more) {
    Map<String, Long> resyncs =
        mirror.notifications.stream()
            .filter(news -> news.get("type").asText().equals("COMPLETED"))
            .collect(
                Collectors.groupingBy(
                    news -> news.get("causes").toString(), Collectors.counting()));
    List<Object> counts = new ArrayList<>(List.of(more));
    counts.addAll(List.of("cells", mirror.copy.cells().size(), "records", records.size()));
    counts.addAll(List.of("gap events", mirror.gaps.size(), "resyncs", resyncs));
    s.report(counts.toArray());
  }
}
