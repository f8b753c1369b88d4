package io.iotdbwal.cli;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.slot.SlotLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/**
 * A folder that holds one region's WAL files, at IoTDB or in a slot.
 *
 * @param label its path below the folder that the user named
 */
record WalFolder(Path path, String label) {
  private static final Comparator<String> NATURAL =
      Comparator.<String>comparingInt(name -> name.matches("\\d+") ? name.length() : 0)
          .thenComparing(Comparator.naturalOrder());

  /** The folders under a DataNode's folder, a wal folder or a slot, or the folder itself. */
  static List<WalFolder> under(Path path) throws IOException {
    List<WalFolder> folders = new ArrayList<>();
    if (Files.exists(path.resolve(SlotLayout.DESCRIPTOR))) {
      addBelow(path.resolve(SlotLayout.REGIONS), "", folders);
      addBelow(path.resolve(SlotLayout.EVIDENCE), SlotLayout.EVIDENCE + "/", folders);
      return folders;
    }
    for (String wal : List.of("wal", "datanode/wal", "data/datanode/wal")) {
      if (Files.isDirectory(path.resolve(wal))) {
        addBelow(path.resolve(wal), "", folders);
        return folders;
      }
    }
    if (Disk.LOCAL.list(path).stream().anyMatch(WalFolder::isWalOrNote)) {
      return List.of(of(path));
    }
    addBelow(path, "", folders);
    return folders;
  }

  static WalFolder of(Path path) {
    return new WalFolder(path, String.valueOf(path.getFileName()));
  }

  /** In a slot, this folder is a generation, and its parent has the region's name. */
  @Nullable Region region() {
    Path named = generation() == null ? path : path.getParent();
    return named == null ? null : Region.parse(String.valueOf(named.getFileName()));
  }

  /** The folder's number, if it has a number for a name. */
  @Nullable Long generation() {
    String name = String.valueOf(path.getFileName());
    return name.matches("\\d{1,18}") ? Long.valueOf(name) : null;
  }

  String database() {
    Region region = region();
    return region == null ? "" : region.database();
  }

  /** The files among a folder's names, evicted ones included. */
  static NavigableMap<Long, WalFileName> byVersion(List<String> listed) {
    return WalFileName.byVersion(listed.stream().map(SlotLayout::withoutNoteSuffix).toList());
  }

  /** False for evidence: it holds single files, and its last is not the region's newest. */
  boolean hasLiveFile() {
    return !SlotLayout.isEvidence(path);
  }

  /** The label as one cell of a table. */
  String cell() {
    return cell(label);
  }

  /** Quotes text that could be mistaken for several cells or rows. */
  static String cell(String text) {
    String quoted = Text.quote(text);
    return quoted.length() == text.length() + 2 && !text.contains(" ") ? text : quoted;
  }

  private static boolean isWalOrNote(String name) {
    return WalFileName.parse(SlotLayout.withoutNoteSuffix(name)) != null;
  }

  /** Numbered folders are a slot's generations, or SimpleConsensus's WAL nodes. */
  private static void addBelow(Path parent, String prefix, List<WalFolder> folders)
      throws IOException {
    if (!Files.isDirectory(parent)) {
      return;
    }
    for (String name : Disk.LOCAL.list(parent).stream().sorted(NATURAL).toList()) {
      Path path = parent.resolve(name);
      boolean region = Region.parse(name) != null;
      if (Files.isDirectory(path) && (region || name.matches("\\d+"))) {
        int before = folders.size();
        if (region && Files.isReadable(path)) {
          addBelow(path, prefix + name + "/", folders);
        }
        if (folders.size() == before) {
          folders.add(new WalFolder(path, prefix + name));
        }
      }
    }
  }
}
