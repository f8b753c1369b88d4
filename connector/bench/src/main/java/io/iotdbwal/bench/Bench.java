package io.iotdbwal.bench;

import io.iotdbwal.testing.servers.CommandSandbox;
import io.iotdbwal.testing.servers.SandboxException;
import io.iotdbwal.testing.servers.Tuning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line of the benchmark. */
@Command(
    name = "iotdb-wal bench",
    description = {
      "Measures the connector and its peers on WAL that a real IoTDB writes, checks the rows of"
          + " every run, and ends with one 'ratio NAME VALUE' line for each comparison. Takes"
          + " 20 to 30 minutes on two idle cores, 8 GB of memory and 5 GB of disk."
    },
    footerHeading = "%nParts:%n",
    footer = {
      "  decode        The decoder against IoTDB's own reader, with JMH",
      "  throughput    Into Kafka, against Connect's limit and IoTDB's subscription",
      "  history       A snapshot against the subscription, and on ten times the data",
      "  sink          Against Debezium's JDBC sink. Needs PostgreSQL installed",
      "  shapes        Single-row inserts, and a table of 200 columns",
      "  backlog       Ten times the backlog, in a heap of 256 MB",
      "  regions       200 regions in a heap of 512 MB, and their idle CPU",
      "  restart       What a restart deep in a backlog reads",
      "  latency       From IoTDB's acknowledgement to a consumer, at 500 rows a second",
      "Only when named:",
      "  encodings     The task's own JSON against structs and each JSON converter",
      "  tasks         One task against two, on two busy regions",
      "  export        A snapshot against IoTDB's ExportData",
      "  sink_shapes   The sinks on existing rows, and ours on row records and a tree",
      "  snapshot      20 million rows as tablets, beside live writes, in 256 MB",
      "  snapshot_row  The same in row format",
      "  verify        The verify command on 20 million rows, in a heap of 256 MB",
      "  settings      The settings in config/ against others",
      "  profile       Where a task's threads spend their time"
    },
    sortOptions = false,
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {
      "0:Every run gave the right rows, whatever its speed",
      "1:A server did not start, or a check failed",
      "2:Bad use"
    })
public final class Bench implements Callable<Integer> {
  /** In the order of running. The profile is last because it slows the worker. */
  enum Part {
    DECODE,
    THROUGHPUT,
    HISTORY,
    SINK,
    SHAPES,
    BACKLOG,
    REGIONS,
    RESTART,
    LATENCY,
    ENCODINGS,
    TASKS,
    EXPORT,
    SINK_SHAPES,
    SNAPSHOT,
    SNAPSHOT_ROW,
    VERIFY,
    SETTINGS,
    PROFILE
  }

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "PART",
      description = "Run only these parts. Default: decode to latency.")
  private Set<Part> parts = EnumSet.range(Part.DECODE, Part.LATENCY);

  @Option(
      names = "--scale",
      paramLabel = "FACTOR",
      description = "Multiply row counts by 0.05 to 2. Below 1, little is warm. Default: 1.")
  private double scale = 1;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Measured runs after the warm-up, 1 to 20. The median counts. Default: 3.")
  private int rounds = 3;

  @Option(
      names = "--settle",
      paramLabel = "SECONDS",
      description = "Idle this long before idle CPU is measured, 0 to 7200. Default: 5.")
  private int settle = 5;

  @Option(names = "--chart", paramLabel = "FILE", description = "Draw the rates as SVG.")
  private @Nullable Path chart;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description =
          "Keep data, logs and profiles in this new or empty folder. Default: a temporary one.")
  private @Nullable Path keptDir;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() {
    CommandSandbox servers;
    try {
      checkOptions();
      servers = CommandSandbox.open("bench", keptDir, Tuning.THROUGHPUT);
    } catch (IOException | SandboxException e) {
      System.err.println("iotdb-wal bench: " + e.getMessage());
      return CommandLine.ExitCode.USAGE;
    }
    measure(servers, new Rig(servers.sandbox(), new Report(System.out, System.err), scale, rounds));
    if (servers.hasFailed()) {
      System.err.println(
          "iotdb-wal bench: failed. Data and logs are kept in " + servers.sandbox().dir());
    }
    return servers.hasFailed() ? CommandLine.ExitCode.SOFTWARE : CommandLine.ExitCode.OK;
  }

  private void checkOptions() {
    if (!(scale >= 0.05 && scale <= 2)) {
      throw new SandboxException("--scale must be from 0.05 to 2, not " + scale);
    }
    if (rounds < 1 || rounds > 20) {
      throw new SandboxException("--rounds must be from 1 to 20, not " + rounds);
    }
    if (settle < 0 || settle > 7200) {
      throw new SandboxException("--settle must be from 0 to 7200, not " + settle);
    }
    if (chart != null && Collections.disjoint(parts, EnumSet.range(Part.DECODE, Part.SINK))) {
      throw new SandboxException("--chart needs the part decode, throughput, history or sink");
    }
    if (chart != null && !Files.isDirectory(chart.toAbsolutePath().resolveSibling("."))) {
      throw new SandboxException("--chart names a file in a folder that does not exist: " + chart);
    }
  }

  private void measure(CommandSandbox servers, Rig rig) {
    Report report = rig.report;
    report.line(
        "%d cores, %s %s, Java %s, scale %s, %d round(s)",
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.name"),
        System.getProperty("os.arch"),
        Runtime.version(),
        scale,
        rounds);
    for (Part part : EnumSet.copyOf(parts)) {
      try {
        run(part, rig);
      } catch (RuntimeException e) {
        if (servers.isExiting()) {
          return;
        }
        fail(servers, "the part " + part.name().toLowerCase(Locale.ROOT) + " did not finish", e);
      }
    }
    if (chart != null) {
      try {
        Files.writeString(chart, Chart.svg(report.bars()));
      } catch (IOException e) {
        fail(servers, "cannot write the chart", e);
      }
    }
    report.progress("Done");
    report.printRatios();
  }

  private void run(Part part, Rig rig) {
    switch (part) {
      case DECODE -> Decoding.run(rig);
      case THROUGHPUT -> Throughput.againstPeers(rig);
      case HISTORY -> History.againstSubscription(rig);
      case ENCODINGS -> Throughput.encodings(rig);
      case TASKS -> Throughput.twoTasks(rig);
      case EXPORT -> History.againstExport(rig);
      case SINK -> Sinks.againstDebezium(rig);
      case SINK_SHAPES -> Sinks.otherShapes(rig);
      case SHAPES -> Throughput.otherShapes(rig);
      case BACKLOG -> Memory.tenfoldBacklog(rig);
      case REGIONS -> Memory.manyRegions(rig, Duration.ofSeconds(settle));
      case RESTART -> Restart.run(rig);
      case LATENCY -> Latency.run(rig);
      case SNAPSHOT -> Snapshot.run(rig, ConnectorSetup.Source.TABLET);
      case SNAPSHOT_ROW -> Snapshot.run(rig, ConnectorSetup.Source.ROW);
      case VERIFY -> Verification.run(rig);
      case SETTINGS -> SettingsComparison.compare(rig);
      case PROFILE -> Profile.run(rig);
    }
  }

  private static void fail(CommandSandbox servers, String what, Exception error) {
    servers.markFailed();
    System.err.println("iotdb-wal bench: " + what);
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      System.err.println("  because " + Objects.requireNonNullElse(cause.getMessage(), cause));
    }
  }
}
