package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.iotdbwal.e2e.RowWriter.Row;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Two outages of Kafka, handled with the commands of {@code docs/runbook.md} alone. */
@Tag("faults")
@Tag("runbook")
@ExtendWith(EndToEnd.class)
class RunbookIT {
  private static final long LIMIT = 200_000;
  private static final String NEARLY_FULL = "IoTDBWalSlotNearlyFull";
  private static final String EVICTED = "IoTDBWalSlotEvicted";
  private static final String GAP = "IoTDBWalGap";
  private static final String PARTLY_REPAIRED = "IoTDBWalGapPartlyRepaired";

  @TempDir Path home;

  private Scenario s;
  private Pipeline pipeline;
  private Runbook runbook;
  private Pager pager;

  @Test
  void aRaisedLimitLosesNothingAndAnOverrunIsRepaired(Scenario scenario) throws Exception {
    start(scenario);
    pager.expect(pipeline.gauges());

    surviveAnOutage();
    JsonNode gap = overrunTheSlot();
    repair(gap);

    s.report(pipeline.received, "evicted files", gap.required("skipped_files"));
  }

  /** This mode repairs only on request, so each state lasts until the next command. */
  private void start(Scenario scenario) throws Exception {
    s = scenario;
    pipeline = s.pipeline("slot.max.bytes", Long.toString(LIMIT), "snapshot.mode", "initial");
    s.pin(pipeline.start());
    s.write(5, 50);
    pipeline.assertNothingLost(s.database);
    Path config = home.resolve("connector.json");
    Files.writeString(
        config,
        new ObjectMapper().writeValueAsString(Map.of("name", s.name, "config", pipeline.config)));
    String region = s.node.walFiles(s.database).get(0).getParent().getFileName().toString();
    runbook =
        new Runbook(
            home,
            Map.of(
                "/etc/iotdb-wal/connector.json", config.toString(),
                "127.0.0.1:8083/connectors/plant", s.worker.id() + "/connectors/" + s.name,
                "http://127.0.0.1:9404/metrics", s.worker.metricsUrl().toString(),
                "localhost:9092", s.broker.address(),
                "root.plant-1", region));
    pager = new Pager(home);
  }

  private void surviveAnOutage() throws Exception {
    killKafka();
    while (slotBytes() <= LIMIT * 4 / 5) {
      long before = slotBytes();
      s.writeAndFlush(2);
      await("the slot to grow").until(() -> slotBytes() > before);
    }
    pager.expect(pipeline.gauges(), NEARLY_FULL);

    assertThat(runbook.paste(NEARLY_FULL, "limit", 0)).contains("195.3 KiB, from slot.max.bytes");
    assertThat(runbook.paste(NEARLY_FULL, "20GiB", 0)).contains("is 20.0 GiB");
    s.writeAndFlush(15);
    await("the slot to pass its old limit").until(() -> slotBytes() > LIMIT);
    pager.expect(pipeline.gauges());
    await("the lag to show").until(() -> pipeline.gauge("iotdb_wal_seconds_behind") > 0);
    assertThat(runbook.paste("IoTDBWalRegionStalled", "kafka_connect_worker", 0))
        .containsPattern("kafka_connect_worker_seconds_since_heartbeat [1-9]");
    assertThat(runbook.paste(NEARLY_FULL, "--reset", 2)).contains("would evict");

    restoreKafka();
    pipeline.assertNothingLost(s.database);
    pipeline.awaitSlotDrained();
    runbook.paste(NEARLY_FULL, "--reset", 0);
    pager.expect(pipeline.gauges());
  }

  private JsonNode overrunTheSlot() throws Exception {
    killKafka();
    s.writeAndFlush(40);
    await("the slot to evict")
        .until(() -> pipeline.gauge("iotdb_wal_slot_evicted_files") > 0 && slotBytes() <= LIMIT);
    pager.expect(pipeline.gauges(), NEARLY_FULL, EVICTED);
    runbook.paste(EVICTED, "20GiB", 0);
    assertThat(runbook.paste(EVICTED, "status", 1))
        .contains("Evicted: ", s.database + ".d0", s.database + ".d1", "pin (process");

    restoreKafka();
    pipeline.readUntil("the gap event", () -> !pipeline.received.gaps().isEmpty());
    pipeline.awaitSettled(s.database);
    pipeline.awaitSlotDrained();
    pipeline.received.read();
    pager.expect(pipeline.gauges(), GAP);
    assertThat(pipeline.received.gaps()).hasSize(1);
    return pipeline.received.gaps().get(0);
  }

  private void repair(JsonNode gap) throws Exception {
    List<Long> lost = pipeline.received.missing().stream().map(Row::time).sorted().toList();
    assertThat(lost).isNotEmpty();
    assertThat(gap.at("/contents/rows_from").asLong()).isEqualTo(lost.get(0));
    assertThat(gap.at("/contents/rows_to").asLong()).isEqualTo(lost.get(lost.size() - 1));
    assertThat(gap.required("written_to").asLong())
        .isBetween(gap.required("written_from").asLong(), gap.required("detected_at").asLong());
    assertThat(runbook.paste(GAP, "status", 1))
        .contains("Open gap " + gap.required("id").asText(), "slot_limit", s.database + ".d0")
        .contains(lost.size() + ", for times from " + lost.get(0));

    runbook.paste(GAP, "resync", 0);
    runbook.paste(GAP, "until", 0);
    pipeline.readUntil("the lost rows", () -> pipeline.received.missing().isEmpty());
    pager.expect(pipeline.gauges(), PARTLY_REPAIRED);

    runbook.paste(PARTLY_REPAIRED, "--clear", 0);
    await("the gap to close").until(() -> pipeline.gauge("iotdb_wal_open_gaps") == 0);
    pager.expect(pipeline.gauges());
    assertThat(runbook.paste(GAP, "status", 0)).doesNotContain("Open gap");
    assertThat(runbook.paste(GAP, "ack", 0)).contains("No gap is open");
    assertThat(pipeline.gapCounts().files()).isEqualTo(gap.required("skipped_files").asLong());
  }

  /** The task must be stopped, or it could read files before they are evicted. */
  private void killKafka() {
    s.broker.process().kill();
    await("the worker to stop the task")
        .until(() -> pipeline.gauges().sum("kafka_connect_task_status").isEmpty());
  }

  private void restoreKafka() {
    s.broker.start().awaitReady();
    s.worker.awaitReady();
  }

  private long slotBytes() {
    return pipeline.gauge(Pipeline.SLOT_BYTES);
  }
}
