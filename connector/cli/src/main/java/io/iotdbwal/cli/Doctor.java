package io.iotdbwal.cli;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.config.Keys;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "doctor",
    description = {
      "Checks a set-up before it runs, and says how to fix each finding.",
      "Run it on the DataNode's host, as the worker's user. It tries a real link for each"
          + " region, and removes it again.",
      "Under replicated.inserts=owner, --bootstrap-server adds a look at each owner's heartbeats."
    },
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {
      "0:nothing found, or warnings only",
      "1:something would stop the connector or lose data",
      "2:bad use"
    })
final class Doctor implements Callable<Integer> {
  private final Terminal terminal;
  private final Findings findings = new Findings();
  private final SettingsChecks settingsChecks = new SettingsChecks(findings);

  @Mixin private final ConfigOptions options = new ConfigOptions();
  @Mixin private final KafkaOptions kafka = new KafkaOptions();

  @Option(
      names = "--iotdb-config",
      paramLabel = "FILE",
      description =
          "IoTDB's iotdb-system.properties. By default it is looked for in conf/ above the"
              + " DataNode's folder.")
  private @Nullable Path iotdbConfig;

  Doctor(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    ServerConfig named = iotdbConfig == null ? null : ServerConfig.read(iotdbConfig);
    Map<String, Object> clients = kafka.settingsIfGiven();
    ConnectorConfig config = settingsChecks.run(options);
    if (config == null) {
      findings.unchecked("folder", "All other checks need the folder", "Set " + Keys.DATANODE_DIR);
    } else {
      check(config, named, clients);
    }
    findings.print(terminal.text());
    terminal.text().println("The settings of Kafka and of the worker are never checked.");
    return findings.failed() ? 1 : 0;
  }

  private void check(
      ConnectorConfig config, @Nullable ServerConfig named, @Nullable Map<String, Object> clients) {
    Path dir = config.nodeFolders().dir();
    DataNode node = open(config);
    ServerConfig server = named == null ? ServerConfig.find(dir, findings) : named;
    ServerChecks serverChecks = new ServerChecks(findings, config, server);
    // These run even if the node cannot be opened, since they may show why.
    serverChecks.walMode();
    if (Files.exists(config.nodeFolders().systemFile())) {
      serverChecks.walDirs(dir);
      serverChecks.dataDirs(dir);
    }
    ConnectionChecks.Answer answer = ConnectionChecks.run(findings, config, node);
    if (node == null) {
      findings.unchecked(
          "the rest",
          "Files, protocol, precision, replication, data, links and space need the folder",
          "Fix the folder, and run doctor again");
      return;
    }
    FileChecks.Seen seen;
    try (ProgressLine progress =
        new ProgressLine(terminal.err(), Time.SYSTEM, terminal.errIsTty())) {
      seen = new FileChecks(findings, config, progress).run(node);
    }
    serverChecks.protocol(node, seen.replicated());
    serverChecks.precision(node);
    if (settingsChecks.hasDropped(Keys.REPLICATED_INSERTS)) {
      findings.unchecked("replication", "Its settings are not valid", "Correct them");
    } else if (config.hasRegionOwners()) {
      new ReplicationChecks(findings, config).repairs();
      owners(node, config, answer == null ? null : answer.catalog(), clients);
    } else {
      if (clients != null) {
        terminal.printWarning(OwnerChecks.KAFKA_UNUSED);
      }
      ReplicationChecks replication = new ReplicationChecks(findings, config);
      if (mayStart(replication, node)) {
        replication.replicas(seen.replicated(), server, answer == null ? null : answer.server());
      }
    }
    if (!config.skipsDeletes() && !node.isRemoved()) {
      Path home = server == null ? dir.resolve("../..").normalize() : server.home(dir);
      ReleaseChecks.run(findings, node, home, seen);
    }
    if (!node.isRemoved()) {
      new DataChecks(findings, Disk.LOCAL, Time.SYSTEM, config).run(node);
    }
    SlotChecks.run(findings, Disk.LOCAL, node, config, server);
  }

  private void owners(
      DataNode node,
      ConnectorConfig config,
      @Nullable Catalog catalog,
      @Nullable Map<String, Object> clients) {
    try {
      List<RegionStatus> regions = RegionSurvey.ofCluster(node, config, catalog);
      OwnerChecks owners = new OwnerChecks(findings, config);
      owners.run(regions, owners.readHeartbeats(node.cluster(), clients));
    } catch (IOException | SetupException e) {
      findings.fail("owners", e, "Fix the slot, and run doctor again");
    }
  }

  private static boolean mayStart(ReplicationChecks replication, DataNode node) {
    try {
      return replication.mayStart(node);
    } catch (IOException | SetupException e) {
      return true; // The check of the slot reports it.
    }
  }

  private @Nullable DataNode open(ConnectorConfig config) {
    try {
      DataNode node = config.dataNode(Disk.LOCAL);
      String which = "DataNode %s of cluster %s".formatted(node.id(), Text.quote(node.cluster()));
      if (node.isRemoved()) {
        findings.warn(
            "folder",
            Text.quote(node.dir()) + " was " + which + ", and has been removed from it",
            "Let the connector drain its slot, and then retire it: see docs/cluster-operations.md");
      } else {
        findings.ok("folder", Text.quote(node.dir()) + " is " + which);
      }
      for (Path leftover : node.leftovers()) {
        findings.warn(
            "folder",
            Text.quote(leftover)
                + " has no WAL file. At its next restart IoTDB may log there, and a region with"
                + " WAL files in two folders stalls",
            "Delete that folder, which IoTDB left when it failed to open a log");
      }
      return node;
    } catch (IOException | SetupException e) {
      findings.fail(
          "folder",
          e,
          "Set " + Keys.DATANODE_DIR + " to the folder that holds wal/ and system/ on this host");
      return null;
    }
  }
}
