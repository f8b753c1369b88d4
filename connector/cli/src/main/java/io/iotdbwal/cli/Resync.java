package io.iotdbwal.cli;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.config.Keys;
import io.iotdbwal.io.Disk;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.resync.ResyncRequest;
import io.iotdbwal.resync.ResyncSettings;
import io.iotdbwal.slot.SlotSettings;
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
    name = "resync",
    description = {
      "Asks the connector to send data again, as IoTDB's files hold it now.",
      "It leaves one request for each region in the slot, where it is kept while the worker or"
          + " Kafka is down. It works in every snapshot.mode. Notifications repeat each request's"
          + " id, and say when it is completed.",
      "Under replicated.inserts=owner it leaves out the regions that other DataNodes own, and says"
          + " where to run it for them."
    },
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {
      "0:the requests are stored",
      "2:bad use, or no resync is possible on this node"
    })
final class Resync implements Callable<Integer> {

  private final Terminal terminal;

  @Mixin private final ConfigOptions options = new ConfigOptions();
  @Mixin private final RegionOptions regions = new RegionOptions();

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description =
          "The first time to send: a whole number in the cluster's time unit, or ISO-8601 with an"
              + " offset, as in 2025-01-31T08:00:00Z.")
  private @Nullable String from;

  @Option(names = "--to", paramLabel = "TIME", description = "The last time to send, inclusive.")
  private @Nullable String to;

  @Option(
      names = "--clear",
      description =
          "Delete the whole range downstream first, as snapshot.clear.mode=always does. This also"
              + " deletes what a TTL has expired in IoTDB, which no resync can send again.")
  private boolean clear;

  Resync(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Map<String, String> settings = options.require();
    ConnectorConfig config = Settings.parse(settings);
    SlotSettings slot = Settings.requireSlot(settings, config);
    Requests.requirePossible(config.resync(1), clear);
    DataNode node = config.dataNode(Disk.LOCAL);
    Timestamps times = timestamps(config, node);
    TimeRange range = times.range(from, to);
    Requests requests = Requests.open(config, node, slot);
    ResyncTargets targets = ResyncTargets.choose(regions, config, node);
    List<Region> chosen = targets.here();
    try {
      for (Region region : chosen) {
        requests.submit(region, range, clear);
      }
    } finally {
      print(requests.submitted());
    }
    terminal.text().printf("%nRequested: %s, %s.%n", times.print(range), deletes(config, chosen));
    terminal.text().flush();
    targets.elsewhere().forEach(terminal::printWarning);
    String warning = requests.awaitWorker();
    if (warning == null) {
      terminal.text().println("A worker has taken every request.");
    } else {
      terminal.printWarning(warning);
    }
    return 0;
  }

  private static Timestamps timestamps(ConnectorConfig config, DataNode node) {
    String unit = config.timeUnit(node);
    if (unit != null && node.contradictsPrecision(unit)) {
      throw new SetupException(
          "%s is %s, but the ConfigNode says %s"
              .formatted(Keys.TIMESTAMP_PRECISION, unit, node.precision()),
          "Leave the setting out");
    }
    return new Timestamps(unit);
  }

  /** Those that were stored before a failure will run. */
  private void print(List<ResyncRequest> stored) {
    Table table = new Table(List.of("REGION", "REQUEST"), Set.of());
    stored.forEach(request -> table.add(WalFolder.cell(request.region()), request.id()));
    if (!stored.isEmpty()) {
      table.print(terminal.text());
      terminal.text().flush();
    }
  }

  private String deletes(ConnectorConfig config, List<Region> chosen) {
    ResyncSettings settings = config.resync(1);
    if (settings.whyNoClear() != null) {
      return "with no deletes, since " + settings.whyNoClear();
    } else if (!clear && !settings.clearsAlways()) {
      return config.connection() == null
          ? "with no clear of the whole range, so lost deletes may remain"
          : "after a clear of the times that no TTL can have expired. Lost deletes may remain at other times";
    }
    boolean filtered =
        settings.filters().devices() != null && !chosen.stream().allMatch(Region::isTableModel);
    return filtered
        ? "after a clear of that range. Under the device filter it leaves out the devices that"
            + " IoTDB no longer has, so their rows may remain"
        : "after a clear of that whole range";
  }
}
