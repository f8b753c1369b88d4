package io.iotdbwal.cli;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotSettings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = {
      "Shows each region's position, lag, open gaps and resyncs, the slot's use, and who is linking.",
      "It reads the slot, so it works while Kafka or the worker is down. It changes nothing.",
      "Under replicated.inserts=owner it also shows which DataNode publishes each region. It asks"
          + " IoTDB for that if it can, and with --bootstrap-server it looks for each owner's heartbeats."
    },
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {
      "0:nothing found, or warnings only",
      "1:a gap is open, files were evicted or are not being linked, a region has no running owner,"
          + " or something would stop the connector",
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
    SlotSettings limits =
        config.hasRegionOwners() ? Settings.requireSlot(settings, config) : config.slot();
    Slot slot = limits == null ? null : Slot.find(Disk.LOCAL, node, limits);
    List<RegionStatus> regions;
    Set<Integer> unowned = Set.of();
    if (config.hasRegionOwners()) {
      ConnectionChecks.Answer answer = ConnectionChecks.run(findings, config, node);
      regions = RegionSurvey.ofCluster(node, config, answer == null ? null : answer.catalog());
      OwnerChecks owners = new OwnerChecks(findings, config);
      unowned = owners.run(regions, owners.readHeartbeats(node.cluster(), clients));
    } else {
      if (clients != null) {
        terminal.printWarning(OwnerChecks.KAFKA_UNUSED);
      }
      boolean publishes = new ReplicationChecks(findings, config).mayStart(node);
      regions = publishes ? RegionSurvey.ofNode(node, config, slot) : List.of();
    }
    SlotStatus state =
        slot == null ? null : SlotStatus.read(slot, regions, Time.SYSTEM.wallMillis());
    if (state != null) {
      SlotFindings.add(findings, state, options.forShell());
    } else if (limits != null) {
      SetupException missing = LocalSlot.missing(node, limits);
      findings.fail("slot", missing.problem(), missing.remedy().orElseThrow());
    } else {
      findings.unchecked(
          "slot",
          "slot.mode is off, and only a slot shows positions, lag and open gaps",
          "Look at the connector's metrics");
    }
    StatusReport report =
        new StatusReport(
            node,
            config.hasRegionOwners(),
            regions,
            unowned,
            state,
            new Timestamps(config.timeUnit(node)),
            findings);
    if (json) {
      StatusJson.print(report, terminal.text());
    } else {
      StatusText.print(report, terminal.text());
    }
    return findings.failed() ? 1 : 0;
  }
}
