package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.e2e.Pipeline.GapCounts;
import io.iotdbwal.e2e.RowWriter.Row;
import io.iotdbwal.testing.servers.SandboxFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The slot reclaims published files, keeps unread ones, and evicts them at its limit. */
@ExtendWith(EndToEnd.class)
class SlotIT {
  private static final long LIMIT = 64 << 10;

  @Test
  void overrunLimit(Scenario s) throws IOException {
    Pipeline pipeline = s.pipeline("slot.max.bytes", String.valueOf(LIMIT)).start();
    s.write(10, RowWriter.ROWS_TO_ROLL);
    s.write(1, 5);
    pipeline.assertNothingLost(s.database);
    JsonNode stored = pipeline.offset(s.database);
    long storedFile = stored.required("file").asLong();

    pipeline.rest().pause(s.name);
    s.write(40, RowWriter.ROWS_TO_ROLL);
    List<Path> unread =
        s.node.walFiles(s.database).stream()
            .filter(file -> LinkProbe.version(file) >= storedFile)
            .toList();
    await("every file to be linked")
        .until(() -> unread.stream().allMatch(file -> SandboxFiles.links(file) > 1));
    LinkProbe probe =
        new LinkProbe(s.servers.sandbox.dir().resolve(s.name), s.node.walFiles(s.database));
    s.node.flushAwayWal(s.database);
    await("the limit to hold").until(() -> probe.bytesInSlot(s.node.walFiles(s.database)) <= LIMIT);
    s.worker.process().kill();
    s.worker.start().awaitReady();

    long held = probe.bytesInSlot(s.node.walFiles(s.database));
    assertThat(held).isBetween(LIMIT / 2, LIMIT);
    List<Long> evicted = probe.gone().stream().filter(version -> version >= storedFile).toList();
    assertThat(probe.gone()).as("published files are gone too").hasSizeGreaterThan(evicted.size());
    assertThat(evicted).hasSizeGreaterThan(8);
    Map<Long, Long> unreadEntries = new HashMap<>();
    for (long version : evicted) {
      long read = version == storedFile ? stored.required("entry").asLong() : 0;
      unreadEntries.put(version, probe.entries(version) - read);
    }

    pipeline.rest().resume(s.name);
    pipeline.readUntil("the gap event", () -> !pipeline.received.gaps().isEmpty());
    pipeline.awaitSettled(s.database);
    pipeline.received.read();

    long lostRequests = pipeline.received.missing().stream().map(Row::request).distinct().count();
    long lostEntries = unreadEntries.values().stream().mapToLong(Long::longValue).sum();
    GapCounts expected = new GapCounts(evicted.size(), lostEntries, lostRequests);
    assertThat(GapCounts.of(pipeline.received.gaps())).isEqualTo(expected);
    assertThat(pipeline.gapCounts()).isEqualTo(expected);
    for (JsonNode gap : pipeline.received.gaps()) {
      assertThat(gap.required("entries_unknown").asBoolean()).isFalse();
      for (JsonNode file : gap.required("files")) {
        assertThat(file.path("cause").asText()).isEqualTo("slot_limit");
        assertThat(unreadEntries)
            .containsEntry(file.path("version").asLong(), file.path("entries").asLong());
      }
    }
    List<String> warnings = s.skipWarnings("slot_limit");
    assertThat(warnings).hasSameSizeAs(evicted);
    evicted.forEach(
        version -> assertThat(warnings).anyMatch(line -> line.contains("/_" + version + "-")));
    pipeline.awaitSlotDrained();
    s.report(
        pipeline.received,
        "limit",
        LIMIT,
        "held",
        held,
        "published files gone",
        probe.gone().size() - evicted.size(),
        "gauges",
        expected);
  }

  @Test
  void onlyFilteredData(Scenario s) {
    Pipeline pipeline = s.pipeline("device.exclude.list", ".*\\.d[01]").start();
    s.write(1, 5);
    pipeline.awaitSettled(s.database);

    long file = 0;
    for (int round = 0; round < 4; round++) {
      if (round == 2) {
        s.worker.process().stop();
        s.write(5, RowWriter.ROWS_TO_ROLL);
        s.worker.start().awaitReady();
        pipeline.awaitSettled(s.database);
      }
      s.writeAndFlush(10);
      long atLeast = file + 10;
      pipeline.readUntil(
          "the offset to move", () -> pipeline.offset(s.database).path("file").asLong() >= atLeast);
      pipeline.awaitSettled(s.database);
      pipeline.awaitSlotDrained();
      file = pipeline.offset(s.database).required("file").asLong();
    }

    assertThat(pipeline.received.distinct()).isZero();
    assertThat(pipeline.received.gaps()).isEmpty();
    assertThat(pipeline.gapCounts()).isEqualTo(GapCounts.NONE);
    s.report(
        "rows filtered out",
        s.writer.acknowledged().size(),
        "stored offset at file",
        file,
        "slot bytes",
        pipeline.gauge(Pipeline.SLOT_BYTES));
  }

  @Test
  void twoConnectorsOnOneDataNode(Scenario s) {
    Pipeline current = s.pipeline().start();
    Pipeline lagging = s.pipeline(s.name + "b", s.worker, s.node).start();
    s.write(5, 50);
    current.assertNothingLost(s.database);
    lagging.assertNothingLost(s.database);

    lagging.rest().pause(lagging.connector);
    int deleted = s.writeAndFlush(20, 2);
    current.assertNothingLost(s.database);
    current.awaitSlotDrained();
    await("the other slot to hold the files")
        .until(() -> lagging.gauge("iotdb_wal_slot_files") >= 20);
    current.rest().delete(current.connector);
    int deletedLater = s.writeAndFlush(20);

    lagging.rest().resume(lagging.connector);
    lagging.assertNothingLost(s.database);
    lagging.awaitSlotDrained();
    assertThat(current.received.repeated() + lagging.received.repeated()).isZero();
    s.report(lagging.received, "files deleted meanwhile", deleted + deletedLater);
  }
}
