package io.iotdbwal.sandbox.bench;

import io.iotdbwal.sandbox.Checkout;
import io.iotdbwal.sandbox.Disk;
import io.iotdbwal.sandbox.JavaProcess;
import io.iotdbwal.sandbox.SandboxException;
import java.io.File;
import java.util.List;

/** Runs {@link DecodeBenchmark} for both readers, each with the libraries that it ships with. */
final class Decoding {
  private static final String PANEL = "Decoding, rows a CPU second";
  private static final String OURS = "iotdb-wal";
  private static final String THEIRS = "IoTDB's WALByteBufReader";

  private Decoding() {}

  static void run(Rig rig) {
    compare(rig, "decode_vs_iotdb", rig.usual(), rig.rounds + 3).forEach(rig.report::bar);
    compare(rig, "decode_single_rows_vs_iotdb", rig.singleRows().repeated(10), rig.rounds + 1);
    compare(rig, "decode_wide_table_vs_iotdb", rig.wideTable(), rig.rounds + 1);
  }

  private static List<Chart.Bar> compare(Rig rig, String ratio, Backlog backlog, int iterations) {
    String own = System.getProperty("java.class.path");
    String server = Checkout.iotdbClassPath() + File.pathSeparator + own;
    rig.report.line("Decoding %s, every value read:", backlog.workload().database());
    double theirs =
        rig.report.rate(THEIRS, "rows/CPU s", jmh(rig, "iotdb", server, backlog, iterations));
    double ours = rig.report.rate(OURS, "rows/CPU s", jmh(rig, "ours", own, backlog, iterations));
    rig.report.ratio(ratio, ours / theirs);
    return List.of(
        new Chart.Bar(PANEL, THEIRS, theirs, false), new Chart.Bar(PANEL, OURS, ours, true));
  }

  private static List<Double> jmh(
      Rig rig, String method, String classPath, Backlog backlog, int iterations) {
    JavaProcess process = rig.sandbox.process("jmh");
    process.start(
        // A heap that grows would charge the reader that allocates more with page faults.
        List.of(
            "-Xms1g",
            "-Xmx1g",
            "-XX:+AlwaysPreTouch",
            "--add-opens=java.base/java.nio=ALL-UNNAMED"),
        classPath,
        DecodeBenchmark.class.getName(),
        method,
        backlog.region().toString(),
        String.valueOf(backlog.expected().rows()),
        String.valueOf(backlog.expected().checksum()),
        String.valueOf(iterations));
    if (process.awaitExit() != 0) {
      throw new SandboxException("JMH failed:\n" + process.log());
    }
    return Disk.read(process.dir().resolve(DecodeBenchmark.RESULTS))
        .lines()
        .map(Double::valueOf)
        .toList();
  }
}
