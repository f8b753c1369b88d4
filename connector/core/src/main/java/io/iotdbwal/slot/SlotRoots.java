package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.SetupException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates a slot's top folders, and checks whose they are. */
record SlotRoots(Disk disk, DataNode node, SlotSettings settings) {
  private static final Logger LOG = LoggerFactory.getLogger(SlotRoots.class);

  /** See {@link Slot#check}. */
  void check() throws IOException {
    for (Path root : settings.dirsFor(node)) {
      if (node.walDirs().stream().anyMatch(root::startsWith)) {
        throw refusal(root, "lies in IoTDB's WAL folder", "Set slot.dir to a folder beside it");
      }
      Properties found = readDescriptor(root);
      if (found == null) {
        continue;
      }
      String version = found.getProperty("version", "");
      if (!version.equals(SlotLayout.VERSION)) {
        throw refusal(
            root,
            "has layout version %s, and this release reads %s"
                .formatted(Text.quote(version), SlotLayout.VERSION),
            "Use the release that wrote it");
      }
      String owner = found.getProperty("connector", "");
      String identity = found.getProperty("datanode", "");
      if (!owner.equals(settings.owner()) || !identity.equals(node.identity())) {
        throw refusal(
            root,
            "belongs to connector %s on DataNode %s, not to %s on %s"
                .formatted(
                    Text.quote(owner),
                    Text.quote(identity),
                    Text.quote(settings.owner()),
                    Text.quote(node.identity())),
            "Set another slot.dir, or delete the folder if its connector is gone");
      }
    }
  }

  /** Makes one of the folders, unless it is there, and closes it to other users. */
  void create(Path root) {
    describe(root);
    makePrivate(root);
  }

  /**
   * The links would show IoTDB's data to users who cannot enter its folders. A folder that also
   * holds other things, such as IoTDB's own, must stay open, so there only the links' folders
   * close.
   */
  private void makePrivate(Path root) {
    try {
      if (disk.list(root).stream().allMatch(SlotLayout::isSlotName)) {
        disk.makePrivate(root);
        return;
      }
      for (String name :
          List.of(SlotLayout.REGIONS, SlotLayout.EVIDENCE, SlotLayout.RESYNC, SlotLayout.GAPS)) {
        disk.createFolders(root.resolve(name));
        disk.makePrivate(root.resolve(name));
      }
    } catch (IOException e) {
      LOG.warn(
          "Cannot close the slot {} to other users: {}",
          Text.quote(root),
          Text.quote(Text.describe(e)));
    }
  }

  private void describe(Path root) {
    try {
      disk.createFolders(root);
      SlotMetadata.writeOnce(
          disk,
          disk::writeDurably,
          root.resolve(SlotLayout.DESCRIPTOR),
          Map.of(
              "version",
              SlotLayout.VERSION,
              "connector",
              settings.owner(),
              "datanode",
              node.identity()));
    } catch (IOException e) {
      throw new SetupException(
          "Cannot create the slot %s: %s".formatted(Text.quote(root), Text.describe(e)),
          "Make it writable for this user, set slot.dir to a writable folder on the WAL's mount, or"
              + " set slot.mode=off, which turns every outage into a gap",
          e);
    }
  }

  private @Nullable Properties readDescriptor(Path root) throws IOException {
    try {
      return SlotMetadata.read(disk, root.resolve(SlotLayout.DESCRIPTOR));
    } catch (AccessDeniedException e) {
      throw refusal(root, "is closed to this user", "Run the worker and pin as the slot's owner");
    }
  }

  private static SetupException refusal(Path root, String problem, String remedy) {
    return new SetupException("The slot " + Text.quote(root) + " " + problem, remedy);
  }
}
