package io.iotdbwal.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.iotdbwal.testing.FileName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * Takes a region's files through the stages of docs/wal-format.md, one call to the disk at a time.
 */
final class WalFolders {
  static final Path DATA_NODE = Path.of("/iotdb/data/datanode");

  private static final int MAGIC_BYTES = 6;
  private static final byte UNKNOWN_TYPE = 0x55;

  private final MemoryDisk disk;
  private final int format;
  private final boolean smallSegments;
  private final Runnable afterEachChange;

  WalFolders(MemoryDisk disk, int format, boolean smallSegments, Runnable afterEachChange)
      throws IOException {
    this.disk = disk;
    this.format = format;
    this.smallSegments = smallSegments;
    this.afterEachChange = afterEachChange;
    disk.createFolders(DATA_NODE.resolve("wal"));
    disk.createFolders(DATA_NODE.resolve("system"));
    disk.create(
        DATA_NODE.resolve("system/system.properties"),
        "cluster_id=c\ndata_node_id=1\n".getBytes(UTF_8));
  }

  void create(Generation generation) throws IOException {
    disk.createFolders(folder(generation));
    open(generation, new FileName(0, 0, true));
  }

  /** Writes what the model says that the file holds. */
  void save(LogFile file) throws IOException {
    overwrite(file, file.bytes(format, smallSegments));
  }

  void seal(LogFile file) throws IOException {
    if (!file.sealed) {
      file.sealed = true;
      file.tornBytes = 0;
      save(file);
      renameIfUnindexed(file);
    }
  }

  void roll(Generation generation) throws IOException {
    seal(generation.newest());
    openNext(generation);
  }

  void openNext(Generation generation) throws IOException {
    LogFile last = generation.newest();
    open(generation, new FileName(last.name.version() + 1, last.lastIndex(), true));
  }

  /** Keeps the first batches of a file that a crash left unsealed. An empty one gets no footer. */
  void repair(LogFile file, int keep, boolean byCopy) throws IOException {
    file.batches.subList(keep, file.batches.size()).clear();
    file.tornBytes = 0;
    file.sealed = keep > 0;
    file.seenSinceRepair = false;
    file.replacedByCopy = byCopy;
    if (byCopy) {
      disk.writeDurably(path(file), file.bytes(format, smallSegments));
      afterEachChange.run();
    } else {
      save(file);
    }
    renameIfUnindexed(file);
  }

  /** What a repair by copy does with a file of which it keeps nothing. */
  void setAside(LogFile file) throws IOException {
    file.batches.clear();
    file.tornBytes = 0;
    file.seenSinceRepair = false;
    file.replacedByCopy = true;
    disk.rename(path(file), path(file).resolveSibling(file.name + ".broken"));
    afterEachChange.run();
    openNext(file.generation);
    file.generation.files.remove(file);
  }

  void cutShort(LogFile file, int choice) throws IOException {
    byte[] content = disk.readAll(path(file));
    if (content.length > 0) {
      int length = choice % content.length;
      file.generation.damaged.add(file.name.version());
      file.emptied = length <= MAGIC_BYTES;
      overwrite(file, Arrays.copyOf(content, length));
    }
  }

  /** Leaves compressed files alone, whose other bytes would move. */
  void corrupt(LogFile file, int choice) throws IOException {
    boolean sound = !file.generation.damaged.contains(file.name.version());
    if (sound && !smallSegments && file.entries() > 0) {
      List<byte[]> entries =
          file.batches.stream().flatMap(batch -> Arrays.stream(batch.entries())).toList();
      entries.get(choice % entries.size())[0] = UNKNOWN_TYPE;
      file.generation.damaged.add(file.name.version());
      save(file);
    }
  }

  void delete(LogFile file) throws IOException {
    disk.delete(path(file));
    file.generation.files.remove(file);
    afterEachChange.run();
  }

  void remove(Generation generation) throws IOException {
    for (String name : disk.list(folder(generation))) {
      disk.delete(folder(generation).resolve(name));
    }
    generation.files.clear();
    disk.delete(folder(generation));
    afterEachChange.run();
  }

  private void open(Generation generation, FileName name) throws IOException {
    LogFile file = new LogFile(generation, name);
    disk.create(path(file), file.bytes(format, smallSegments));
    generation.files.add(file);
    afterEachChange.run();
  }

  private void overwrite(LogFile file, byte[] content) throws IOException {
    disk.overwrite(path(file), content);
    afterEachChange.run();
  }

  private void renameIfUnindexed(LogFile file) throws IOException {
    if (!file.hasIndexedEntry()) {
      Path before = path(file);
      file.name = file.name.withStatus(false);
      disk.rename(before, path(file));
      afterEachChange.run();
    }
  }

  private static Path folder(Generation generation) {
    return DATA_NODE.resolve("wal").resolve(generation.region);
  }

  private static Path path(LogFile file) {
    return folder(file.generation).resolve(file.name.toString());
  }
}
