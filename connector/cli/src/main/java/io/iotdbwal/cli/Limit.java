package io.iotdbwal.cli;

import io.iotdbwal.connect.config.Keys;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotUsage;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "limit",
    description = {
      "Shows or changes the slot's size limit, also while Kafka is down.",
      "A new limit is stored in the slot. It applies at once to the worker and to pin, and wins"
          + " over slot.max.bytes until --reset."
    },
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {"0:the limit is as printed", "2:bad use, or the change was refused"})
final class Limit implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin private final ConfigOptions options = new ConfigOptions();

  @Parameters(
      arity = "0..1",
      paramLabel = "SIZE",
      description = "The new limit, as in 20GiB, 500MB or a number of bytes.")
  private @Nullable String size;

  @Option(names = "--reset", description = "Go back to slot.max.bytes.")
  private boolean reset;

  @Option(
      names = "--force",
      description = "Accept a limit below what the slot holds, which evicts files.")
  private boolean force;

  Limit(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    if (size != null && reset) {
      throw new SetupException("Give either a size or --reset");
    }
    Long bytes = size == null ? null : Sizes.parse(size);
    LocalSlot local = LocalSlot.require(options.require());
    Slot slot = local.slot();
    long now = Time.SYSTEM.wallMillis();
    long configured = slot.configuredLimit(now);
    if (bytes != null || reset) {
      // The next process to start may take this file's value.
      long lowest = Math.min(configured, local.settings().maxBytes());
      SlotUsage before = slot.usage(now);
      refuseEviction(before, Objects.requireNonNullElse(bytes, lowest));
      slot.limit().set(bytes);
      if (bytes != null && bytes < before.limit()) {
        terminal.printWarning(
            "This has lowered the limit from %s. For more room, give a size above that"
                .formatted(Sizes.print(before.limit())));
      }
    }
    SlotUsage usage = slot.usage(now);
    terminal
        .text()
        .printf(
            "The limit of the slot %s is %s, %s.%nIt holds %s, and has room for %s more.%n",
            Text.quote(slot.roots()),
            Sizes.print(usage.limit()),
            slot.limit().get() == null
                ? "from " + Keys.SLOT_MAX_BYTES
                : "in place of the %s of %s"
                    .formatted(Sizes.print(configured), Keys.SLOT_MAX_BYTES),
            Sizes.print(usage.bytes()),
            Sizes.print(usage.headroom()));
    terminal.text().flush();
    if (usage.isBoundByDisk()) {
      terminal.printWarning(
          "The disk reaches slot.min.free.percent before the slot reaches its limit, so a higher"
              + " limit gives no more room. Free some space on that disk");
    }
    return 0;
  }

  private void refuseEviction(SlotUsage usage, long limit) {
    if (limit < usage.bytes() && limit < usage.limit() && !force) {
      throw new SetupException(
          "The slot holds %s, so a limit of %s would evict files that may be unread"
              .formatted(Sizes.print(usage.bytes()), Sizes.print(limit)),
          "Wait until the connector has caught up, or give --force and accept a gap");
    }
  }
}
