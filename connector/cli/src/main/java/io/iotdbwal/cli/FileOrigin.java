package io.iotdbwal.cli;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.NodeFolders;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotLayout;
import io.iotdbwal.slot.SlotSettings;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Where some WAL files come from, as far as the folders above them say. The files themselves name
 * neither cluster nor node.
 *
 * @param slot null unless they lie in one
 * @param connector the slot's owner
 */
record FileOrigin(DataNode node, @Nullable Slot slot, @Nullable String connector) {
  /** No DataNode has the id 0, which goes to the first ConfigNode. */
  private static final String UNKNOWN = "unknown/0";

  /** For a real path. The {@code configured} node counts only if the files are its own. */
  static FileOrigin of(Path path, NodeFolders configured) throws IOException {
    Path root = slotAround(path);
    if (root != null) {
      return ofSlot(root, configured);
    }
    for (Path dir = path.getParent(); dir != null; dir = dir.getParent()) {
      for (NodeFolders folders : List.of(configured, defaults(dir.resolve("..")))) {
        if (Files.exists(folders.systemFile()) && isWalDirOf(folders, dir)) {
          return new FileOrigin(DataNode.open(Disk.LOCAL, folders), null, null);
        }
      }
    }
    return new FileOrigin(detached(path, UNKNOWN), null, null);
  }

  /** The slot's folder, if the path is that, or lies among its links or its evidence. */
  static @Nullable Path slotAround(Path path) {
    for (Path dir = path; dir != null; dir = dir.getParent()) {
      if (Files.exists(dir.resolve(SlotLayout.DESCRIPTOR))
          && (dir.equals(path)
              || path.startsWith(dir.resolve(SlotLayout.REGIONS))
              || path.startsWith(dir.resolve(SlotLayout.EVIDENCE)))) {
        return dir;
      }
    }
    return null;
  }

  boolean isKnown() {
    return !node.identity().equals(UNKNOWN);
  }

  private static FileOrigin ofSlot(Path root, NodeFolders configured) throws IOException {
    Path file = root.resolve(SlotLayout.DESCRIPTOR);
    Properties descriptor = new Properties();
    try (Reader text = Files.newBufferedReader(file)) {
      descriptor.load(text);
    } catch (IllegalArgumentException e) {
      throw new SetupException(Text.quote(file) + " is damaged", null, e);
    }
    String connector = descriptor.getProperty("connector", "");
    String identity = descriptor.getProperty("datanode", "");
    if (!identity.matches("(?s).+/\\d{1,9}")) {
      throw new SetupException(
          Text.quote(file) + " names no DataNode", "Dump a copy of the slot's regions folder");
    }
    // The node's folder adds the cluster's time unit. A slot is of most use when that is broken.
    DataNode node =
        open(configured, identity)
            .or(() -> open(defaults(root.resolve("../../datanode")), identity))
            .orElse(detached(root, identity));
    SlotSettings settings = new SlotSettings(connector, List.of(root), Long.MAX_VALUE, 0, 0);
    return new FileOrigin(node, Slot.find(Disk.LOCAL, node, settings), connector);
  }

  private static Optional<DataNode> open(NodeFolders folders, String identity) {
    try {
      return Optional.of(DataNode.open(Disk.LOCAL, folders))
          .filter(node -> node.identity().equals(identity));
    } catch (IOException | SetupException e) {
      return Optional.empty();
    }
  }

  private static boolean isWalDirOf(NodeFolders folders, Path dir) throws IOException {
    for (Path walDir : folders.walDirs()) {
      if (Files.exists(walDir) && Files.isSameFile(walDir, dir)) {
        return true;
      }
    }
    return false;
  }

  /** A node of which nothing is left but its name. */
  private static DataNode detached(Path path, String identity) throws IOException {
    Path dir = Files.isDirectory(path) ? path : path.resolveSibling(".");
    return DataNode.openRemoved(Disk.LOCAL, defaults(dir), identity);
  }

  private static NodeFolders defaults(Path dir) {
    return NodeFolders.of(dir, null, List.of());
  }
}
