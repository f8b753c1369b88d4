package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.IotdbNode;
import io.iotdbwal.testing.servers.JavaProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;

/**
 * A plant, its writer, a connector with the shipped settings, and the copy that the topics give.
 */
final class ResyncRig {
  /** Slow enough, and in chunks short enough, that a resync of a small plant meets many writes. */
  private static final Map<String, String> PACE =
      Map.of(
          "snapshot.max.bytes.per.second", "60000",
          "snapshot.pause.max.ms", "200",
          "poll.interval.ms", "500");

  final Plant plant;
  final PlantWriter writer;
  final Pipeline pipeline;
  final Mirror mirror;

  private final Scenario s;

  ResyncRig(Scenario s, String... settings) {
    this(s, s.node, s.worker, settings);
  }

  ResyncRig(Scenario s, IotdbNode node, ConnectWorker worker, String... settings) {
    this.s = s;
    plant = s.closeAfter(new Plant(node, s.name));
    writer = s.closeAfter(new PlantWriter(plant));
    pipeline = s.pipeline(s.name, worker, node, settings);
    PACE.forEach(pipeline.config::putIfAbsent);
    ExampleConnector.fillIn(pipeline.config);
    mirror = s.closeAfter(new Mirror(s.broker, s.name));
  }

  /** Leaves so many rows for each device and partition in files, and none of them in the WAL. */
  void writeHistory(int steps) {
    writer.fill(steps);
    writer.run(12);
    plant.flushAwayWal();
  }

  /** Starts the connector on an empty plant, and then the writer. So all rows come from the log. */
  void startWithoutHistory(int steps) {
    pipeline.start();
    writer.fill(steps);
    plant.flush();
    writer.run(8);
    readUntil(
        "records of every region",
        () -> mirror.deliveries.stream().map(Delivery::region).distinct().count() == Plant.REGIONS);
    writer.start();
  }

  /** Stops the connector, and has IoTDB delete the log of so many rounds. The writer stays off. */
  void loseRounds(int rounds) {
    writer.stop();
    pipeline.rest().stop(pipeline.connector);
    writer.run(rounds);
    plant.flushAwayWal();
  }

  void resume() {
    writer.start();
    pipeline.rest().resume(pipeline.connector);
  }

  /** Runs the {@code resync} command. */
  void request(String... flags) {
    JavaProcess command = s.command(pipeline, "resync", flags);
    assertThat(command.awaitExit()).as(command.log()).isZero();
  }

  /** Reads Kafka until a condition holds. A failed task or writer ends the wait. */
  void readUntil(String what, BooleanSupplier condition) {
    try {
      await(what)
          .until(
              () -> {
                assertThat(pipeline.rest().failures(pipeline.connector)).as("failures").isEmpty();
                writer.requireHealthy();
                mirror.read();
                return condition.getAsBoolean();
              });
    } catch (ConditionTimeoutException e) {
      throw new AssertionError(
          "Waited in vain for %s, with %s\nNotifications: %s"
              .formatted(what, difference().describe(plant.written()), mirror.notifications),
          e);
    }
  }

  /** Waits until so many regions have completed a resync, and gives those notifications. */
  List<JsonNode> awaitCompleted(String reason, int regions) {
    readUntil(
        regions + " regions to complete their " + reason + " resync",
        () -> Mirror.texts(mirror.notifications("COMPLETED", reason), "region").size() >= regions);
    return mirror.notifications("COMPLETED", reason);
  }

  /** Waits until every region has a gap, and the notifications name each gap in this field. */
  void awaitGapsIn(String field, String reason) {
    readUntil(
        "every gap to be among the " + field,
        () ->
            Mirror.texts(mirror.gaps, "region").size() == Plant.REGIONS
                && Mirror.texts(mirror.notifications("COMPLETED", reason), field).equals(gapIds()));
  }

  Set<String> gapIds() {
    return Mirror.texts(mirror.gaps, "id");
  }

  /** Waits for a further compaction in each database. */
  void awaitCompactions() {
    List<Long> before = compactions();
    await("a compaction in each database")
        .until(
            () -> {
              writer.requireHealthy();
              List<Long> now = compactions();
              return now.get(0) > before.get(0) && now.get(1) > before.get(1);
            });
  }

  /** Stops the writer, and waits until no resync is open and the topics give what SELECT does. */
  void catchUp() {
    writer.stop();
    readUntil("the topics to equal SELECT", () -> isIdle() && difference().isEmpty());
  }

  /** Catches up, and waits until a later repair would have to send none of today's files. */
  void awaitCompleteInventories() {
    catchUp();
    plant.flush();
    Path slot = plant.node.dataDir().resolveSibling("wal-slots").resolve(s.name);
    readUntil(
        "complete inventories",
        () -> plant.files(0, 1, 2).stream().allMatch(file -> StoredInventories.have(slot, file)));
  }

  /** Catches up, and checks that every region took part and that both databases were compacted. */
  void assertEqualsSelect() {
    catchUp();
    assertThat(mirror.copy.cells()).isNotEmpty();
    assertThat(mirror.deliveries.stream().map(Delivery::region).distinct()).hasSize(Plant.REGIONS);
    assertThat(compactions()).as("compactions of each database").doesNotContain(0L);
  }

  boolean isIdle() {
    return Stream.of("iotdb_wal_open_resyncs", "iotdb_wal_bytes_behind")
        .map(pipeline.gauges()::sum)
        .allMatch(OptionalLong.of(0)::equals);
  }

  /** Live changes came between the chunks of a resync. */
  void assertOverlappedWrites(String reason) {
    assertThat(mirror.liveRecordsAmid(reason)).as("live records amid the chunks").isPositive();
  }

  /** For ASYNC mode: a resync sent rows that were appended after its start, before the log did. */
  int assertOvertookTheLog(String reason) {
    long began = mirror.notifications("STARTED", reason).get(0).required("sent_at").asLong();
    int ahead = mirror.rowsAheadOfTheLog(reason, writer.timesAppendedAfter(began));
    assertThat(ahead).as("new rows ahead of the log").isPositive();
    return ahead;
  }

  /** No resync of another reason can have put right what the one under test left wrong. */
  void assertResyncedOnlyFor(String... causes) {
    assertThat(Mirror.texts(mirror.notifications, "causes"))
        .as("causes in %s", mirror.notifications)
        .isSubsetOf(causes);
  }

  Difference difference() {
    return new Difference(mirror.copy.cells(), plant.select());
  }

  Difference differenceOfLogAlone() {
    return new Difference(mirror.logAlone.cells(), plant.select());
  }

  void report(String reason, Object... more) {
    List<Object> counts = new ArrayList<>();
    counts.addAll(List.of("cells", mirror.copy.cells().size()));
    counts.addAll(List.of("the log alone", differenceOfLogAlone()));
    counts.addAll(List.of("gap events", gapIds().size()));
    counts.addAll(List.of("rows resent", mirror.resentRows(reason).size()));
    counts.addAll(List.of("chunks", mirror.chunks(reason)));
    counts.addAll(List.of("live records amid them", mirror.liveRecordsAmid(reason)));
    counts.addAll(List.of("compactions", compactions().stream().mapToLong(n -> n).sum()));
    counts.addAll(List.of(more));
    s.report(counts.toArray());
  }

  private List<Long> compactions() {
    return Stream.of(plant.treeDatabase, plant.tableDatabase).map(plant.node::compactions).toList();
  }
}
