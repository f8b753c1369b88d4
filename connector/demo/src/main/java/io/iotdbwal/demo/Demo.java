package io.iotdbwal.demo;

import io.iotdbwal.testing.servers.CommandSandbox;
import io.iotdbwal.testing.servers.SandboxException;
import io.iotdbwal.testing.servers.Tuning;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line of the demo. */
@Command(
    name = "iotdb-wal demo",
    description = {
      "Starts real IoTDB, Kafka and Connect with the packaged plugin, and shows a snapshot, live"
          + " changes, a loaded TsFile, an outage, a gap that repairs itself, and a copy in SQL."
          + " Then it takes your own SQL until Ctrl-C."
    },
    sortOptions = false,
    exitCodeListHeading = "Exit status:%n",
    exitCodeList = {
      "0:With --once: all that was shown was also checked",
      "1:A server did not start, or a check failed",
      "2:Bad use"
    })
public final class Demo implements Callable<Integer> {
  @Option(names = "--once", description = "End after the tour.")
  private boolean once;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Keep data and logs in this new or empty folder. Default: a temporary one.")
  private @Nullable Path keptDir;

  @Option(
      names = "--iotdb-home",
      paramLabel = "DIR",
      description = "Run this unpacked IoTDB 2.x release. Default: 2.0.1-beta, from Maven.")
  private @Nullable Path iotdbHome;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] args) {
    System.exit(new CommandLine(new Demo()).execute(args));
  }

  @Override
  public Integer call() {
    CommandSandbox servers;
    Stage stage;
    try {
      servers = CommandSandbox.open("demo", keptDir, Tuning.QUICK_START);
      stage = new Stage(servers.sandbox(), iotdbHome);
    } catch (IOException | SandboxException e) {
      System.err.println("iotdb-wal demo: " + e.getMessage());
      return CommandLine.ExitCode.USAGE;
    }
    try {
      stage.start();
      try (Feed feed = new Feed(stage)) {
        new Tour(stage, feed).run();
        if (!once) {
          new Prompt(stage, feed).run();
        }
      }
      return CommandLine.ExitCode.OK;
    } catch (SandboxException | KafkaException e) {
      if (!servers.isExiting()) {
        servers.markFailed();
        System.err.println("iotdb-wal demo: " + e.getMessage());
        System.err.println("Data and logs are kept in " + servers.sandbox().dir());
      }
      return CommandLine.ExitCode.SOFTWARE;
    }
  }
}
