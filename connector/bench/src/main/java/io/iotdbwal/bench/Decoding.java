package io.iotdbwal.bench;

import static java.util.Objects.requireNonNull;

import io.iotdbwal.testing.servers.Checkout;
import io.iotdbwal.testing.servers.JavaProcess;
import io.iotdbwal.testing.servers.SandboxException;
import io.iotdbwal.testing.servers.SandboxFiles;
import java.io.File;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Runs {@link DecodeBenchmark} for both readers, each with the libraries that it ships with. */
final class Decoding {
  private static final String PANEL = "Decoding, rows a CPU second";
  private static final String UNIT = "rows/CPU s";

  /** Named as the methods of {@link DecodeBenchmark}. */
  private enum Reader {
    IOTDB("IoTDB's WALByteBufReader"),
    OURS("iotdb-wal"),
    FLOOR("reading, LZ4 and finding entries alone");

    private final String label;

    Reader(String label) {
      this.label = label;
    }
  }

  private Decoding() {}

  static void run(Rig rig) {
    List<Reader> both = List.of(Reader.IOTDB, Reader.OURS);
    compare(rig, "decode_vs_iotdb", rig.usual(), List.of(Reader.values()), rig.rounds)
        .forEach(
            (reader, rate) ->
                rig.report.bar(new Chart.Bar(PANEL, reader.label, rate, reader == Reader.OURS)));
    compare(rig, "decode_single_rows_vs_iotdb", rig.singleRows().repeated(5), both, 1);
    compare(rig, "decode_wide_table_vs_iotdb", rig.wideTable(), both, 1);
  }

  /**
   * Each round has new JVMs, since the JIT compiler's results vary between them. Returns the
   * medians.
   */
  private static Map<Reader, Double> compare(
      Rig rig, String ratio, RecordedBacklog backlog, List<Reader> readers, int rounds) {
    Map<Reader, List<Double>> rates = new EnumMap<>(Reader.class);
    for (int round = 0; round < rounds; round++) {
      rig.report.progress("Decoding %s", backlog.workload().database());
      Map<Reader, JavaProcess> jvms = new EnumMap<>(Reader.class);
      readers.forEach(reader -> jvms.put(reader, start(rig, reader, readers, backlog)));
      jvms.forEach(
          (reader, jvm) ->
              rates.computeIfAbsent(reader, key -> new ArrayList<>()).add(awaitRate(jvm)));
    }
    rig.report.line("Decoding %s, every value read:", backlog.workload().database());
    Map<Reader, Double> medians = new EnumMap<>(Reader.class);
    rates.forEach((reader, all) -> medians.put(reader, rig.report.rate(reader.label, UNIT, all)));
    rig.report.ratio(
        ratio,
        requireNonNull(medians.get(Reader.OURS)) / requireNonNull(medians.get(Reader.IOTDB)));
    return medians;
  }

  private static JavaProcess start(
      Rig rig, Reader reader, List<Reader> all, RecordedBacklog backlog) {
    String own = System.getProperty("java.class.path");
    JavaProcess process = rig.sandbox.process("jmh");
    process.start(
        // A heap that grows would add page faults to the reader that allocates more.
        List.of(
            "-Xms1g",
            "-Xmx1g",
            "-XX:+AlwaysPreTouch",
            "-Djmh.ignoreLock=true",
            "--add-opens=java.base/java.nio=ALL-UNNAMED"),
        reader == Reader.IOTDB ? Checkout.iotdbClassPath() + File.pathSeparator + own : own,
        DecodeBenchmark.class.getName(),
        reader.name().toLowerCase(Locale.ROOT),
        backlog.region().toString(),
        String.valueOf(backlog.expected().rows()),
        String.valueOf(backlog.expected().checksum()),
        String.valueOf(all.indexOf(reader)),
        String.valueOf(all.size()));
    return process;
  }

  private static double awaitRate(JavaProcess process) {
    if (process.awaitExit() != 0) {
      throw new SandboxException("JMH failed:\n" + process.log());
    }
    return Double.parseDouble(SandboxFiles.read(process.dir().resolve(DecodeBenchmark.RESULT)));
  }
}
