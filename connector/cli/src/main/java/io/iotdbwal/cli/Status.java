package io.iotdbwal.cli;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.io.Disk;
import io.iotdbwal.node.DataNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = {
      "Shows each published region, and which DataNode publishes it.",
      "Under replicated.inserts=owner it asks IoTDB, or reads the slot while IoTDB is down. With"
          + " --bootstrap-server it also looks for each owner's heartbeats. It changes nothing."
    },
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {
      "0:nothing found, or warnings only",
      "1:a region has no running owner, or something would stop the connector",
      "2:bad use"
    })
final class Status implements Callable<Integer> {
  private final Terminal terminal;
  private final Findings findings = new Findings();

  @Mixin private final ConfigOptions options = new ConfigOptions();
  @Mixin private final KafkaOptions kafka = new KafkaOptions();

  @Option(names = "--json", description = "Print the result as one JSON object.")
  private boolean json;

  Status(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    Map<String, String> settings = options.require();
    ConnectorConfig config = Settings.parse(settings);
    Map<String, Object> clients = kafka.settingsIfGiven();
    DataNode node = config.dataNode(Disk.LOCAL);
    StatusReport report;
    if (config.hasRegionOwners()) {
      Settings.requireSlot(settings, config);
      report = ofCluster(node, config, clients);
    } else {
      report = ofNode(node, config, clients);
    }
    if (json) {
      StatusJson.print(report, terminal.text());
    } else {
      StatusText.print(report, terminal.text());
    }
    return findings.failed() ? 1 : 0;
  }

  private StatusReport ofCluster(
      DataNode node, ConnectorConfig config, @Nullable Map<String, Object> clients)
      throws IOException {
    ConnectionChecks.Answer answer = ConnectionChecks.run(findings, config, node);
    List<RegionStatus> regions =
        RegionSurvey.ofCluster(node, config, answer == null ? null : answer.catalog());
    OwnerChecks owners = new OwnerChecks(findings, config);
    Set<Integer> unowned = owners.run(regions, owners.readHeartbeats(node.cluster(), clients));
    return new StatusReport(node, true, regions, unowned, findings);
  }

  private StatusReport ofNode(
      DataNode node, ConnectorConfig config, @Nullable Map<String, Object> clients)
      throws IOException {
    if (clients != null) {
      terminal.printWarning(OwnerChecks.KAFKA_UNUSED);
    }
    boolean publishes = new ReplicationChecks(findings, config).mayStart(node);
    List<RegionStatus> regions = publishes ? RegionSurvey.ofNode(node, config) : List.of();
    return new StatusReport(node, false, regions, Set.of(), findings);
  }
}
