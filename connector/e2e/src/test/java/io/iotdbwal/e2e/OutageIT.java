package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.e2e.Pipeline.GapCounts;
import io.iotdbwal.e2e.RowWriter.Row;
import io.iotdbwal.testing.servers.JavaProcess;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** IoTDB writes, flushes and deletes its WAL while nothing can be published. */
@ExtendWith(EndToEnd.class)
class OutageIT {
  @Test
  void kafkaDown(Scenario s) {
    Pipeline pipeline = s.pipeline("slot.max.bytes", String.valueOf(64 << 20)).start();
    s.write(5, 50);
    pipeline.assertNothingLost(s.database);
    assertThat(pipeline.gauge("kafka_connect_task_status")).isOne();
    long headroom = pipeline.gauge("iotdb_wal_slot_headroom_bytes");

    s.broker.process().kill();
    int deleted = s.writeAndFlush(20);
    await("the slot to grow").until(() -> pipeline.gauge(Pipeline.SLOT_BYTES) > 0);
    // A worker that has lost its group stops its connectors and tasks. Linking must outlast that.
    await("the worker to stop the task")
        .until(() -> pipeline.gauges().sum("kafka_connect_task_status").isEmpty());
    long bytes = pipeline.gauge(Pipeline.SLOT_BYTES);
    deleted += s.writeAndFlush(20);
    await("the slot to grow further")
        .until(() -> pipeline.gauge(Pipeline.SLOT_BYTES) > bytes * 3 / 2);
    long peak = pipeline.gauge(Pipeline.SLOT_BYTES);
    assertThat(pipeline.gauge("iotdb_wal_slot_files")).isGreaterThanOrEqualTo(30);
    assertThat(pipeline.gauge("iotdb_wal_slot_headroom_bytes")).isLessThan(headroom);
    assertThat(pipeline.gauge("iotdb_wal_files_behind")).isGreaterThanOrEqualTo(20);
    await("the region to stall").until(() -> pipeline.gauge("iotdb_wal_seconds_stalled") > 0);

    s.broker.start().awaitReady();
    s.worker.awaitReady();
    s.write(5, 50);
    pipeline.assertNothingLost(s.database);
    pipeline.awaitSlotDrained();
    s.report(pipeline.received, "files deleted meanwhile", deleted, "slot bytes", peak);
  }

  @Test
  void workerDownWithPin(Scenario s) {
    Pipeline pipeline = s.pipeline().start();
    s.write(5, 50);
    pipeline.assertNothingLost(s.database);

    s.worker.process().stop();
    JavaProcess pin = s.pin(pipeline);
    int deleted = s.writeAndFlush(20) + s.writeAndFlush(20);
    s.worker.start().awaitReady();
    s.write(5, 50);

    pipeline.assertNothingLost(s.database);
    pipeline.awaitSlotDrained();
    pin.requireRunning();
    assertThat(pipeline.received.repeated()).isZero();
    s.report(pipeline.received, "files deleted meanwhile", deleted);
  }

  @Test
  void workerDownWithoutSlot(Scenario s) {
    Pipeline pipeline = s.pipeline("slot.mode", "off").start();
    s.write(5, 50);
    pipeline.assertNothingLost(s.database);
    long firstLostFile = pipeline.offset(s.database).required("file").asLong();

    s.worker.process().stop();
    s.writeAndFlush(12, 0);
    long firstKeptFile =
        s.node.walFiles(s.database).stream().mapToLong(LinkProbe::version).min().orElseThrow();
    s.write(5, 50);
    s.worker.start().awaitReady();
    pipeline.readUntil("the gap event", () -> !pipeline.received.gaps().isEmpty());
    pipeline.awaitSettled(s.database);
    pipeline.received.read();

    assertThat(pipeline.received.missing().stream().map(Row::request).distinct())
        .containsExactlyElementsOf(IntStream.rangeClosed(6, 17).boxed().toList());
    assertThat(pipeline.received.gaps()).hasSize(1);
    JsonNode gap = pipeline.received.gaps().get(0);
    assertThat(gap.path("severity").asText()).isEqualTo("critical");
    assertThat(gap.path("connector").asText()).isEqualTo(s.name);
    assertThat(gap.path("database").asText()).isEqualTo(s.database);
    assertThat(gap.path("entries_unknown").asBoolean()).isTrue();
    assertThat(gap.path("files").findValuesAsText("cause")).hasSize(8).containsOnly("missing");
    GapCounts counts = new GapCounts(firstKeptFile - firstLostFile, 0, 12);
    assertThat(GapCounts.of(List.of(gap))).isEqualTo(counts);
    assertThat(pipeline.gapCounts()).isEqualTo(counts);
    assertThat(s.skipWarnings("missing")).hasSize((int) counts.files());

    s.worker.process().stop();
    s.worker.start().awaitReady();
    s.write(5, 50);
    pipeline.readUntil(
        "new rows", () -> pipeline.received.missing().size() == 12 * RowWriter.ROWS_TO_ROLL);
    pipeline.awaitSettled(s.database);
    assertThat(pipeline.gapCounts()).isEqualTo(counts);
    assertThat(pipeline.received.gaps()).hasSize(1);
    assertThat(s.skipWarnings("missing")).hasSize((int) counts.files());
    s.report(pipeline.received, "gauges after a restart", counts);
  }
}
