package io.iotdbwal.sandbox.bench;

import io.iotdbwal.sandbox.ConnectWorker;
import io.iotdbwal.sandbox.Wait;
import io.iotdbwal.sandbox.bench.Pipeline.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A long backlog and many regions, each on a worker with a small heap. */
final class Memory {
  private static final int REGIONS = 200;

  /** One heartbeat interval, so that each region's heartbeat is paid for. */
  private static final int IDLE_MILLIS = 60_000;

  /** For the compiler and the last offset flush to finish. */
  private static final Duration SETTLE = Duration.ofSeconds(5);

  private Memory() {}

  static void tenfoldBacklog(Rig rig) {
    Backlog usual = rig.usual();
    Pipeline pipeline = Pipeline.shipped(Source.ROW);
    ConnectWorker worker = rig.newWorker("256m");
    ConnectRun.run(rig, worker, pipeline, usual);
    // The usual backlog runs before and after, so that a longer warm-up favours neither.
    List<Double> once = new ArrayList<>();
    once.add(ConnectRun.run(rig, worker, pipeline, usual).rate());
    double tenfold = ConnectRun.run(rig, worker, pipeline, usual.repeated(10)).rate();
    once.add(ConnectRun.run(rig, worker, pipeline, usual).rate());
    worker.process().kill();

    rig.report.line("Backlogs in a heap of 256 MB (%s):", pipeline.label());
    double base = rig.report.rate("the usual backlog", "rows/s", once);
    rig.report.rate("its files linked ten times", "rows/s", List.of(tenfold));
    rig.report.line("  %s", Heap.describe(worker.process()));
    rig.report.ratio("backlog_10x_rate", tenfold / base);
  }

  static void manyRegions(Rig rig) {
    Backlog spread = rig.oneSegment().spread(REGIONS);
    Pipeline pipeline = Pipeline.shipped(Source.TABLET);
    ConnectWorker worker = rig.newWorker("512m");
    double[] idle = new double[1];
    Delivery.Checked result =
        ConnectRun.run(rig, worker, pipeline, spread, () -> idle[0] = idlePercent(rig, worker));
    worker.process().kill();

    rig.report.line(
        "%d regions in a heap of 512 MB, one region's files linked into each (%s):",
        REGIONS, pipeline.label());
    rig.report.rate("all with a backlog at once", "rows/s", List.of(result.rate()));
    rig.report.line("  %s", Heap.describe(worker.process()));
    rig.report.line("  idle afterwards, the whole worker takes %.2f%% of one core", idle[0]);
  }

  private static double idlePercent(Rig rig, ConnectWorker worker) {
    Duration window = Duration.ofMillis(Math.max(10_000, rig.scaled(IDLE_MILLIS)));
    rig.report.progress("Idling for %d s", window.toSeconds());
    Wait.pause(SETTLE);
    Duration before = ConnectRun.cpu(worker);
    Wait.pause(window);
    return 100.0 * ConnectRun.cpu(worker).minus(before).toNanos() / window.toNanos();
  }
}
