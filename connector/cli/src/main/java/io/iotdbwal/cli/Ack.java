package io.iotdbwal.cli;

import io.iotdbwal.connect.status.GapStore;
import io.iotdbwal.connect.status.OpenGap;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.slot.Slot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "ack",
    description = {
      "Acknowledges open gaps, which ends their alerts. It repairs nothing.",
      "The connector keeps running, and no position or counter changes. It works while Kafka is"
          + " down. A gap that is found later is open as usual."
    },
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {"0:the gaps are acknowledged, or none was open", "2:bad use, or no such gap"})
final class Ack implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin private final ConfigOptions options = new ConfigOptions();
  @Mixin private final RegionOptions regions = new RegionOptions();

  @Parameters(paramLabel = "GAP_ID", description = "A gap's id, as status and its event give it.")
  private List<String> ids = new ArrayList<>();

  @Option(names = "--all", description = "Every open gap on this DataNode.")
  private boolean all;

  private record Chosen(Region region, OpenGap gap) {}

  Ack(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    if (all ? !ids.isEmpty() || regions.isGiven() : ids.isEmpty() && !regions.isGiven()) {
      throw new SetupException(
          "Name the gaps by their ids, by --region or --database, or else by --all",
          "iotdb-wal status lists them");
    }
    Slot slot = LocalSlot.require(options.require()).slot();
    GapStore store = new GapStore(Disk.LOCAL, slot);
    List<Chosen> chosen = choose(slot, store.open());
    for (Chosen each : chosen) {
      store.acknowledge(each.region(), each.gap());
      terminal
          .text()
          .printf(
              "Acknowledged %s (%s, %s).%n",
              WalFolder.cell(each.gap().id()),
              String.join(", ", each.gap().causes()),
              LossText.state(each.gap()));
    }
    if (chosen.isEmpty()) {
      terminal.text().println(all ? "No gap is open." : "No gap is open there.");
    }
    return 0;
  }

  private List<Chosen> choose(Slot slot, Map<Region, List<OpenGap>> open) throws IOException {
    if (regions.isGiven()) {
      Set<Region> known = new LinkedHashSet<>(slot.node().regions(Disk.LOCAL).keySet());
      known.addAll(open.keySet());
      open.keySet().retainAll(regions.choose(known, database -> true));
    }
    List<Chosen> chosen = new ArrayList<>();
    open.forEach((region, gaps) -> gaps.forEach(gap -> chosen.add(new Chosen(region, gap))));
    List<String> known = chosen.stream().map(each -> each.gap().id()).toList();
    List<String> unknown = ids.stream().filter(id -> !known.contains(id)).toList();
    if (!unknown.isEmpty()) {
      throw new SetupException(
          "No open gap has the id " + Text.quote(unknown),
          "It may be repaired or acknowledged already, or belong to another DataNode. iotdb-wal"
              + " status lists the open gaps. Nothing was acknowledged");
    }
    chosen.removeIf(each -> !ids.isEmpty() && !ids.contains(each.gap().id()));
    return chosen;
  }
}
