package io.iotdbwal.cli;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.slot.Keeper;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotSettings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The existing slot that a connector's settings name. */
record LocalSlot(ConnectorConfig config, SlotSettings settings, Slot slot) {
  static LocalSlot require(Map<String, String> given) throws IOException {
    ConnectorConfig config = Settings.parse(given);
    SlotSettings settings = Settings.requireSlot(given, config);
    DataNode node = config.dataNode(Disk.LOCAL);
    Slot slot = Slot.find(Disk.LOCAL, node, settings);
    if (slot == null) {
      throw missing(node, settings);
    }
    return new LocalSlot(config, settings, slot);
  }

  static SetupException missing(DataNode node, SlotSettings settings) {
    return new SetupException(
        "Connector %s has no slot at %s"
            .formatted(Text.quote(settings.owner()), Text.quote(settings.dirsFor(node).get(0))),
        "Give the name and slot.dir that the worker has. A connector makes its slot when it first"
            + " starts");
  }

  static String describe(List<Keeper> keepers) {
    return keepers.stream()
        .map(keeper -> "%s (process %s)".formatted(Text.label(keeper.kind()), keeper.pid()))
        .collect(Collectors.joining(", "));
  }
}
