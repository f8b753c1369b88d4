package io.iotdbwal.sandbox.e2e;

import static io.iotdbwal.sandbox.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.sandbox.e2e.Ledger.Row;
import io.iotdbwal.sandbox.e2e.Pipeline.GapCounts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The slot keeps what is needed, within its limit, and lets go of the rest. */
@ExtendWith(EndToEnd.class)
class SlotIT {
  private static final long LIMIT = 64 << 10;

  @Test
  void overrunLimit(Scenario s) throws IOException {
    Pipeline pipeline = s.pipeline("slot.max.bytes", String.valueOf(LIMIT)).start();
    s.write(10, Ledger.ROWS_TO_ROLL);
    s.write(1, 5);
    pipeline.assertNothingLost(s.database);
    JsonNode stored = pipeline.offset(s.database);
    long storedFile = stored.required("file").asLong();

    pipeline.rest().pause(s.name);
    s.write(40, Ledger.ROWS_TO_ROLL);
    List<Path> unread =
        s.node.walFiles(s.database).stream()
            .filter(file -> Witness.version(file) >= storedFile)
            .toList();
    await("every file to be linked")
        .until(() -> unread.stream().allMatch(file -> Witness.links(file) > 1));
    Witness witness =
        new Witness(s.servers.sandbox.dir().resolve(s.name), s.node.walFiles(s.database));
    s.node.flushAwayWal(s.database);
    await("the limit to hold")
        .until(() -> witness.bytesInSlot(s.node.walFiles(s.database)) <= LIMIT);
    s.worker.process().kill();
    s.worker.start().awaitReady();

    long held = witness.bytesInSlot(s.node.walFiles(s.database));
    assertThat(held).isBetween(LIMIT / 2, LIMIT);
    List<Long> released = witness.gone().stream().filter(version -> version >= storedFile).toList();
    assertThat(witness.gone())
        .as("published files are gone too")
        .hasSizeGreaterThan(released.size());
    assertThat(released).hasSizeGreaterThan(8);
    Map<Long, Long> unreadEntries = new HashMap<>();
    for (long version : released) {
      long read = version == storedFile ? stored.required("entry").asLong() : 0;
      unreadEntries.put(version, witness.entries(version) - read);
    }

    pipeline.rest().resume(s.name);
    pipeline.readUntil("the gap event", () -> !pipeline.delivery.gaps().isEmpty());
    pipeline.awaitSettled(s.database);
    pipeline.delivery.read();

    long lostRequests = pipeline.delivery.missing().stream().map(Row::request).distinct().count();
    long lostEntries = unreadEntries.values().stream().mapToLong(Long::longValue).sum();
    GapCounts expected = new GapCounts(released.size(), lostEntries, lostRequests);
    assertThat(GapCounts.of(pipeline.delivery.gaps())).isEqualTo(expected);
    assertThat(pipeline.gapCounts()).isEqualTo(expected);
    for (JsonNode gap : pipeline.delivery.gaps()) {
      assertThat(gap.required("entries_unknown").asBoolean()).isFalse();
      for (JsonNode file : gap.required("files")) {
        assertThat(file.path("cause").asText()).isEqualTo("slot_limit");
        assertThat(unreadEntries)
            .containsEntry(file.path("version").asLong(), file.path("entries").asLong());
      }
    }
    List<String> warnings = s.skipWarnings("slot_limit");
    assertThat(warnings).hasSameSizeAs(released);
    released.forEach(
        version -> assertThat(warnings).anyMatch(line -> line.contains("/_" + version + "-")));
    pipeline.awaitSlotDrained();
    s.report(
        pipeline.delivery,
        "limit",
        LIMIT,
        "held",
        held,
        "published files gone",
        witness.gone().size() - released.size(),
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
        s.write(5, Ledger.ROWS_TO_ROLL);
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

    assertThat(pipeline.delivery.distinct()).isZero();
    assertThat(pipeline.delivery.gaps()).isEmpty();
    assertThat(pipeline.gapCounts()).isEqualTo(GapCounts.NONE);
    s.report(
        "rows filtered out",
        s.ledger.acknowledged().size(),
        "stored offset at file",
        file,
        "slot bytes",
        pipeline.gauge(Pipeline.SLOT_BYTES));
  }

  @Test
  void twoConnectorsOnOneDataNode(Scenario s) {
    Pipeline ahead = s.pipeline().start();
    Pipeline behind = s.pipeline(s.name + "b", s.worker, s.node).start();
    s.write(5, 50);
    ahead.assertNothingLost(s.database);
    behind.assertNothingLost(s.database);

    behind.rest().pause(behind.connector);
    int deleted = s.writeAndFlush(20);
    ahead.assertNothingLost(s.database);
    ahead.awaitSlotDrained();
    await("the other slot to hold the files")
        .until(() -> behind.gauge("iotdb_wal_slot_files") >= 20);
    ahead.rest().delete(ahead.connector);
    int deletedLater = s.writeAndFlush(20);

    behind.rest().resume(behind.connector);
    behind.assertNothingLost(s.database);
    behind.awaitSlotDrained();
    assertThat(ahead.delivery.repeated() + behind.delivery.repeated()).isZero();
    s.report(behind.delivery, "files deleted meanwhile", deleted + deletedLater);
  }
}
