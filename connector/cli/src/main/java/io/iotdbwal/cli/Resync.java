package io.iotdbwal.cli;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.config.Keys;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.resync.ResyncRequest;
import io.iotdbwal.resync.ResyncRequests;
import io.iotdbwal.resync.ResyncSettings;
import io.iotdbwal.slot.SlotSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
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
          + " id, and say when it is completed."
    },
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {"0:the requests are stored", "2:bad use, or no resync is possible"})
final class Resync implements Callable<Integer> {
  private static final long WAIT_MARGIN_MILLIS = 2000;
  private static final long MAX_WAIT_MILLIS = 10_000;
  private static final long CHECK_MILLIS = 50;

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
    SlotSettings slotSettings = Settings.requireSlot(settings, config);
    requirePossible(config.resync(1));
    DataNode node = config.dataNode(Disk.LOCAL);
    Timestamps times = timestamps(config, node);
    TimeRange range = times.range(from, to);
    SlotFolder slot = SlotFolder.find(node, slotSettings);
    if (slot == null) {
      throw new SetupException(
          "Connector %s has no slot at %s"
              .formatted(Text.quote(config.name()), Text.quote(slotSettings.dirsFor(node).get(0))),
          "Give the name and slot.dir that the worker has. A connector makes its slot when it"
              + " first starts");
    }
    List<Region> chosen = regions.choose(node.regions(Disk.LOCAL).keySet(), config::publishes);
    List<Path> files = submit(slot, chosen, range);
    terminal
        .text()
        .printf("%nRequested: %s, %s.%n", times.print(range), deletes(config.resync(1), chosen));
    terminal.text().flush();
    report(slot, files, Math.min(config.pollMillis() + WAIT_MARGIN_MILLIS, MAX_WAIT_MILLIS));
    return 0;
  }

  private void requirePossible(ResyncSettings settings) {
    if (settings.whyNoResync() != null) {
      throw new SetupException("No resync is possible, since " + settings.whyNoResync());
    }
    if (clear && settings.whyNoClear() != null) {
      throw new SetupException(
          "No clear can be sent, since " + settings.whyNoClear(),
          "Leave --clear out to send the rows alone");
    }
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

  private List<Path> submit(SlotFolder slot, List<Region> chosen, TimeRange range)
      throws IOException {
    ResyncRequests requests = new ResyncRequests(Disk.LOCAL, slot.path());
    Table table = new Table(List.of("REGION", "REQUEST"), Set.of());
    List<Path> files = new ArrayList<>();
    try {
      for (Region region : chosen) {
        ResyncRequest request = ResyncRequest.of(region, range, clear);
        Path file = requests.submit(request);
        files.add(file);
        table.add(WalFolder.cell(region.folder()), request.id());
        Owners.handOver(file, slot.descriptor());
      }
    } finally {
      // Those that were stored before a failure will run.
      if (!files.isEmpty()) {
        table.print(terminal.text());
        terminal.text().flush();
      }
    }
    return files;
  }

  private String deletes(ResyncSettings settings, List<Region> chosen) {
    if (settings.whyNoClear() != null) {
      return "with no deletes, since " + settings.whyNoClear();
    } else if (!clear && !settings.clearsAlways()) {
      return "with no clear of the whole range, so lost deletes may remain";
    }
    boolean filtered =
        settings.filters().devices() != null && !chosen.stream().allMatch(Region::isTableModel);
    return filtered
        ? "after a clear of that range. Under the device filter it leaves out the devices that"
            + " IoTDB no longer has, so their rows may remain"
        : "after a clear of that whole range";
  }

  /** A claim outlives a worker that was killed, so only a request that is taken proves one. */
  private void report(SlotFolder slot, List<Path> files, long waitMillis)
      throws IOException, InterruptedException {
    boolean claimed = slot.isClaimed();
    long deadline = Time.SYSTEM.monotonicMillis() + waitMillis;
    while (claimed && waiting(files) > 0 && Time.SYSTEM.monotonicMillis() < deadline) {
      Thread.sleep(CHECK_MILLIS);
    }
    long left = waiting(files);
    if (left == 0) {
      terminal.text().println("A worker has taken every request.");
    } else if (claimed) {
      terminal.printWarning(
          ("No worker has taken %s of %s requests yet: it may be busy, or it or Kafka may be down."
                  + " They wait in the slot %s")
              .formatted(left, files.size(), Text.quote(slot.path())));
    } else {
      terminal.printWarning(
          "No worker is following the slot %s now. The requests wait there until the connector runs"
              .formatted(Text.quote(slot.path())));
    }
  }

  private static long waiting(List<Path> files) {
    return files.stream().filter(Files::exists).count();
  }
}
