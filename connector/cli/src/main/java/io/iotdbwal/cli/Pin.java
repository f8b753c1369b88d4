package io.iotdbwal.cli;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.config.Keys;
import io.iotdbwal.connect.metrics.Registration;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Platform;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Threads;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.slot.Keeper;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotKeeper;
import io.iotdbwal.slot.SlotSettings;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "pin",
    description = {
      "Keeps a connector's slot filled while its worker is down.",
      "It links each new WAL file, enforces the slot's limits, and runs until SIGINT or SIGTERM."
          + " It may run beside the connector, with the same settings and as the same user."
          + " If the DataNode has never been started, it waits for that."
    },
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {"0:stopped by a signal", "2:bad use, or the slot cannot be filled"})
final class Pin implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin private final ConfigOptions options = new ConfigOptions();

  private volatile @Nullable SlotKeeper keeper;

  Pin(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Map<String, String> settings = options.require();
    // The key may be a newer worker's or plugin's, which is no reason to leave the WAL unprotected.
    Map<String, SetupException> unknown = Settings.unknownKeys(settings);
    unknown.values().forEach(each -> terminal.printWarning(Failures.explain(each)));
    settings.keySet().removeAll(unknown.keySet());
    // Nor is a conflict between these, which only a worker uses.
    settings.remove(Keys.RECORD_ENCODING);
    settings.remove("value.converter");
    if (options.misreadByStandalone()) {
      terminal.printWarning(
          "A standalone worker reads properties as ISO-8859-1, and may take another slot than pin"
              + " from this file. Run doctor");
    }
    ConnectorConfig config = Settings.parse(settings);
    SlotSettings limits = Settings.requireSlot(settings, config);
    Thread onSignal = new Thread(this::stop, "iotdb-wal-stop");
    Runtime.getRuntime().addShutdownHook(onSignal);
    try {
      keep(config, limits, new NodeWait(config, Disk.LOCAL, Time.SYSTEM).await());
    } finally {
      // The hook also runs at an exit, and would turn a failure's code into 0.
      Runtime.getRuntime().removeShutdownHook(onSignal);
    }
    return 0;
  }

  private void keep(ConnectorConfig config, SlotSettings limits, DataNode node)
      throws IOException, InterruptedException {
    if (Owners.currentUser().equals(Owners.ROOT)) {
      Owners.requireSlotIsRoots(Disk.LOCAL, node, limits.dirsFor(node));
    }
    Slot slot = Slot.open(Disk.LOCAL, node, limits);
    keeper = SlotKeeper.start(slot, Platform.SYSTEM, Keeper.Kind.PIN);
    try (Registration gauges = Registration.ofSlot(config.name(), slot, Time.SYSTEM)) {
      terminal
          .err()
          .printf(
              "Ready: keeping the WAL of DataNode %d for connector %s in %s%s%n",
              node.id(), Text.quote(config.name()), Text.quote(slot.roots()), failures(slot));
      Threads.SYSTEM.repeat(
          config.name(), "claim", new ClaimWatch(slot, config.name(), Time.SYSTEM));
      new CountDownLatch(1).await();
    }
  }

  private static String failures(Slot slot) {
    long files = slot.linkFailures();
    return files == 0 ? "" : ". Files that could not be linked yet: " + files;
  }

  private void stop() {
    SlotKeeper started = keeper;
    try {
      if (started != null) {
        started.close();
      }
    } catch (IOException e) {
      terminal.printError(Failures.explain(e));
    }
    terminal.err().println("Stopped. The slot keeps what it has");
    // A signal is how pin is meant to end, and the JVM would report it as a failure.
    Runtime.getRuntime().halt(0);
  }
}
