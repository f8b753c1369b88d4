package io.iotdbwal.sandbox.bench;

import io.iotdbwal.sandbox.Checkout;
import io.iotdbwal.sandbox.Disk;
import io.iotdbwal.sandbox.JavaProcess;
import io.iotdbwal.sandbox.SandboxException;
import java.io.File;
import java.util.ArrayList;
import java.util.List;

/** Runs {@link DecodeBenchmark} for both readers, each with the libraries that it ships with. */
final class Decoding {
  private static final String PANEL = "Decoding, rows a CPU second";
  private static final String OURS = "iotdb-wal";
  private static final String THEIRS = "IoTDB's WALByteBufReader";
  private static final String FLOOR = "reading, LZ4 and finding entries alone";
  private static final String UNIT = "rows/CPU s";
  private static final String OWN_CLASS_PATH = System.getProperty("java.class.path");
  private static final int ITERATIONS = 4;

  private Decoding() {}

  static void run(Rig rig) {
    List<Chart.Bar> bars = compare(rig, "decode_vs_iotdb", rig.usual(), rig.rounds + 1);
    bars.forEach(rig.report::bar);
    rig.report.rate(FLOOR, UNIT, jmh(rig, "floor", OWN_CLASS_PATH, rig.usual()));
    compare(rig, "decode_single_rows_vs_iotdb", rig.singleRows().repeated(10), 1);
    compare(rig, "decode_wide_table_vs_iotdb", rig.wideTable(), 1);
  }

  /** The readers' JVMs take turns, since the machine's speed drifts and each compiles anew. */
  private static List<Chart.Bar> compare(Rig rig, String ratio, Backlog backlog, int jvms) {
    String server = Checkout.iotdbClassPath() + File.pathSeparator + OWN_CLASS_PATH;
    List<Double> theirRates = new ArrayList<>();
    List<Double> ourRates = new ArrayList<>();
    for (int jvm = 0; jvm < jvms; jvm++) {
      theirRates.addAll(jmh(rig, "iotdb", server, backlog));
      ourRates.addAll(jmh(rig, "ours", OWN_CLASS_PATH, backlog));
    }
    rig.report.line("Decoding %s, every value read:", backlog.workload().database());
    double theirs = rig.report.rate(THEIRS, UNIT, theirRates);
    double ours = rig.report.rate(OURS, UNIT, ourRates);
    rig.report.ratio(ratio, ours / theirs);
    return List.of(
        new Chart.Bar(PANEL, THEIRS, theirs, false), new Chart.Bar(PANEL, OURS, ours, true));
  }

  private static List<Double> jmh(Rig rig, String method, String classPath, Backlog backlog) {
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
        String.valueOf(ITERATIONS));
    if (process.awaitExit() != 0) {
      throw new SandboxException("JMH failed:\n" + process.log());
    }
    return Disk.read(process.dir().resolve(DecodeBenchmark.RESULTS))
        .lines()
        .map(Double::valueOf)
        .toList();
  }
}
