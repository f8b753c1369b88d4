package io.iotdbwal.cli;

import io.iotdbwal.connect.config.Keys;
import io.iotdbwal.connect.status.GapStore;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.slot.Keeper;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotUsage;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "retire",
    description = {
      "Removes the slot of a connector that is no longer wanted.",
      "It first prints how to delete the connector and its offsets, which it cannot do itself. It"
          + " refuses while a worker or pin is linking. IoTDB's own files stay."
    },
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {"0:the slot is removed", "2:bad use, or the slot is in use or not empty"})
final class Retire implements Callable<Integer> {
  private static final String STEPS =
      """
      Connect keeps a connector's offsets after it is deleted. A new connector with the same name
      would resume from them and report a gap. So delete them first, at your worker's address:

        curl -fsS -X PUT http://127.0.0.1:8083/connectors/%1$s/stop
        curl -fsS http://127.0.0.1:8083/connectors/%1$s/status    # until it lists no task
        curl -fsS -X DELETE http://127.0.0.1:8083/connectors/%1$s/offsets
        curl -fsS -X DELETE http://127.0.0.1:8083/connectors/%1$s

      If the connector is already deleted, create it again with "initial_state": "STOPPED" for this.
      While Kafka is down, stop the worker instead, and do this when Kafka is back.

      Give a later connector another topic.prefix. Without this slot it would use the same positions
      for other records, and would not send the deletes of the time between.
      """;

  private final Terminal terminal;

  @Mixin private final ConfigOptions options = new ConfigOptions();

  @Option(
      names = "--force",
      description = "Also remove files that may be unpublished, and forget open gaps.")
  private boolean force;

  Retire(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    Map<String, String> settings = options.require();
    settings.remove(Keys.SLOT_MODE); // A slot that was turned off is still there.
    LocalSlot local = LocalSlot.require(settings);
    Slot slot = local.slot();
    String name = URLEncoder.encode(local.config().name(), StandardCharsets.UTF_8);
    terminal.text().println(STEPS.formatted(name.replace("+", "%20").replace("*", "%2A")));
    terminal.text().flush();
    refuseIfKept(slot);
    SlotUsage usage = slot.usage();
    if (!force) {
      refuseLoss(slot, usage);
    }
    slot.remove();
    terminal
        .text()
        .printf(
            "Removed the slot %s, which freed %s.%n",
            Text.quote(slot.roots()), Sizes.print(usage.bytes()));
    return 0;
  }

  private static void refuseIfKept(Slot slot) throws IOException {
    List<Keeper> keepers = slot.keepers(Time.SYSTEM.wallMillis());
    if (!keepers.isEmpty()) {
      throw new SetupException(
          "The slot is in use by " + LocalSlot.describe(keepers) + ", and was not removed",
          "Delete the connector and stop pin, since either would create it again. A process that"
              + " was killed counts for %s more seconds".formatted(Keeper.ALIVE_MILLIS / 1000));
    }
  }

  private static void refuseLoss(Slot slot, SlotUsage usage) throws IOException {
    List<String> left = new ArrayList<>();
    if (usage.files() > 0) {
      left.add(
          "%s of WAL files that IoTDB has deleted, and that may be unpublished"
              .formatted(Sizes.print(usage.bytes())));
    }
    if (usage.evicted() > 0) {
      left.add("notes of evicted files whose gap may be unreported");
    }
    if (!new GapStore(Disk.LOCAL, slot).open().isEmpty()) {
      left.add("open gaps");
    }
    if (!left.isEmpty()) {
      throw new SetupException(
          "The slot was not removed, since it holds " + String.join(", and ", left),
          "iotdb-wal status shows them. Give --force to remove it all the same");
    }
  }
}
