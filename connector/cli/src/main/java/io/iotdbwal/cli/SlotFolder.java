package io.iotdbwal.cli;

import io.iotdbwal.connect.task.SlotLease;
import io.iotdbwal.io.Disk;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.slot.Claims;
import io.iotdbwal.slot.FirstStart;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotLayout;
import io.iotdbwal.slot.SlotSettings;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The first folder of a slot that exists. {@link Slot#open} would create or change it. */
record SlotFolder(Path path) {

  /** Null if there is no such slot. Refuses another connector's. */
  static @Nullable SlotFolder find(DataNode node, SlotSettings settings) throws IOException {
    Slot.check(Disk.LOCAL, node, settings);
    SlotFolder slot = new SlotFolder(settings.dirsFor(node).get(0));
    return Disk.LOCAL.stat(slot.descriptor()) == null ? null : slot;
  }

  Path descriptor() {
    return path.resolve(SlotLayout.DESCRIPTOR);
  }

  /** Whether a task has run here, and Connect has stored where it began. */
  boolean isPastFirstStart(DataNode node, SlotSettings settings) throws IOException {
    FirstStart unstored = new FirstStart(Disk.LOCAL, node, settings);
    return claims().taken().stream().anyMatch(role -> !role.equals(SlotLease.CONNECTOR_ROLE))
        && unstored.read(true) == null
        && unstored.read(false) == null;
  }

  /** False after a stop or a pause. A worker that was killed leaves its claim behind. */
  boolean isClaimed() throws IOException {
    return claims().isTaken(SlotLease.CONNECTOR_ROLE);
  }

  private Claims claims() {
    return new Claims(Disk.LOCAL, path);
  }
}
