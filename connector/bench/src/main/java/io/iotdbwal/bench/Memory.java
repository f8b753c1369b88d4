package io.iotdbwal.bench;

import io.iotdbwal.bench.ConnectorSetup.Source;
import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A long backlog and many regions, each on a worker with a small heap. */
final class Memory {
  private static final int REGIONS = 200;
  private static final String USUAL = "the usual backlog";
  private static final String TENFOLD = "its files linked ten times";

  /** One heartbeat interval, so that each region's heartbeat is included. */
  private static final int IDLE_MILLIS = 60_000;

  private Memory() {}

  static void tenfoldBacklog(Rig rig) {
    RecordedBacklog usual = rig.usual();
    ConnectorSetup setup = ConnectorSetup.shipped(Source.ROW);
    ConnectWorker worker = rig.newWorker("256m", Map.of());
    Race race = new Race(rig);
    race.enter(TENFOLD, backlog -> ConnectRun.run(rig, worker, setup, backlog.repeated(10)));
    race.enter(USUAL, worker, setup);
    race.run("Backlogs in a heap of 256 MB (" + setup.label() + ")", rig.warmUp(), usual);
    worker.process().kill();
    rig.report.line("  %s", Heap.describe(worker.process()));
    rig.report.ratio("backlog_10x_rate", race.rate(TENFOLD) / race.rate(USUAL));
  }

  /** Idle CPU is measured from {@code settle} after the regions have caught up. */
  static void manyRegions(Rig rig, Duration settle) {
    RecordedBacklog spread = rig.oneSegment().spread(REGIONS);
    ConnectorSetup setup = ConnectorSetup.shipped(Source.TABLET);
    ConnectWorker worker = rig.newWorker("512m", Map.of());
    StringBuilder idle = new StringBuilder();
    Delivery.Checked result =
        ConnectRun.run(rig, worker, setup, spread, () -> idle.append(idle(rig, worker, settle)));
    worker.process().kill();

    rig.report.line(
        "%d regions in a heap of 512 MB, one region's files linked into each (%s):",
        REGIONS, setup.label());
    rig.report.rate("all with a backlog at once", "rows/s", List.of(result.rate()));
    rig.report.line("  %s", Heap.describe(worker.process()));
    rig.report.line("  after %d s of idling, %s", settle.toSeconds(), idle);
  }

  private static String idle(Rig rig, ConnectWorker worker, Duration settle) {
    Duration window = Duration.ofMillis(Math.max(10_000, rig.scaled(IDLE_MILLIS)));
    rig.report.progress("Idling for %d s", settle.plus(window).toSeconds());
    Wait.pause(settle);
    return Idle.measure(worker, window);
  }
}
