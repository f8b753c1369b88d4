package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.node.DataNode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * Where a slot lives, and how large it may grow.
 *
 * @param owner the connector's name
 * @param dirs one for each mount that holds a WAL directory, or none for the default
 * @param listMillis how often folders are listed, as a backstop for lost events
 * @param databases the databases whose files are kept
 */
public record SlotSettings(
    String owner,
    List<Path> dirs,
    long maxBytes,
    int minFreePercent,
    long listMillis,
    Predicate<String> databases) {

  /** For every database. */
  public SlotSettings(
      String owner, List<Path> dirs, long maxBytes, int minFreePercent, long listMillis) {
    this(owner, dirs, maxBytes, minFreePercent, listMillis, database -> true);
  }

  /** The slot's folders for a node. */
  public List<Path> dirsFor(DataNode node) {
    return dirsBeside(node.dir());
  }

  List<Path> dirsBeside(Path dataNode) {
    return dirs.isEmpty()
        ? List.of(dataNode.resolveSibling("wal-slots").resolve(folderName()))
        : dirs.stream().map(dir -> dir.toAbsolutePath().normalize()).distinct().toList();
  }

  /** The free space under which the slot evicts files from a disk. */
  public long minFreeBytes(Disk.Space space) {
    return space.total() / 100 * minFreePercent;
  }

  /** The owner's name as one path element, distinct for distinct names. */
  private String folderName() {
    if (owner.matches("[A-Za-z0-9_-][A-Za-z0-9._-]{0,199}")) {
      return owner;
    }
    String readable = owner.replaceAll("[^A-Za-z0-9_-]", "_");
    return readable.substring(0, Math.min(100, readable.length()))
        + "+"
        + UUID.nameUUIDFromBytes(owner.getBytes(StandardCharsets.UTF_8));
  }
}
