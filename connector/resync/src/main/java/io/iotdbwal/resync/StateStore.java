package io.iotdbwal.resync;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.source.Position;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The files of one region's resync state in the slot. With no slot, it keeps nothing. */
final class StateStore {
  static final int VERSION = 1;

  private static final Logger LOG = LoggerFactory.getLogger(StateStore.class);
  private static final String STATE = "state.json";

  /** The name of the state while a later one cannot be written. A full disk allows a rename. */
  private static final String OUTDATED = "outdated.json";

  private static final String CHUNKS = "chunks.json";
  private static final String DELETES = "deletes.json";
  private static final String BOOT = "boot.json";
  private static final String INVENTORY = "inventory.json";

  private final Disk disk;
  private final @Nullable Path folder;
  private final boolean table;
  private boolean damaged;

  /** A chunk that went to Connect. It is done once the stored offset is in a later epoch. */
  record SentChunk(long epoch, String job, Progress progress) {}

  private record SentChunks(int version, List<SentChunk> chunks) {}

  private record LatestDeletes(int version, List<Long> digests) {}

  /**
   * An inventory of whose rows Kafka has all, once the stored offset has reached a position. With
   * no position, it only serves to notice later loads and deletes.
   */
  record StoredInventory(int version, @Nullable Position position, Inventory inventory) {}

  StateStore(RegionContext region) {
    Slot slot = region.task().slot;
    this.disk = region.disk();
    this.folder = slot == null ? null : slot.resyncFolder(region.region());
    this.table = region.isTableModel();
  }

  /** Whether the state was there, but could not be read. */
  boolean isDamaged() {
    return damaged;
  }

  /** Whether the state that was read may lack something, such as a gap that needs repair. */
  boolean isOutdated() throws IOException {
    return folder != null
        && disk.stat(folder.resolve(OUTDATED)) != null
        && disk.stat(folder.resolve(STATE)) == null;
  }

  @Nullable StoredState readState() throws IOException {
    StoredState state = read(STATE, StoredState.class);
    return state == null ? read(OUTDATED, StoredState.class) : state;
  }

  void writeState(StoredState state) throws IOException {
    try {
      write(STATE, state);
    } catch (IOException e) {
      markOutdated(e);
      throw e;
    }
    delete(OUTDATED);
    delete(DELETES);
  }

  /** The digests of the deletes that were logged since the state was written. */
  List<Long> readLatestDeletes() throws IOException {
    LatestDeletes latest = read(DELETES, LatestDeletes.class);
    return latest == null ? List.of() : latest.digests();
  }

  /** Does not wait for the disk, so this outlasts a killed worker but not a power failure. */
  void writeLatestDeletes(List<Long> digests) throws IOException {
    if (folder != null) {
      Path draft = folder.resolve(DELETES + ".tmp");
      disk.createFolders(folder);
      disk.delete(draft);
      disk.create(draft, Json.write(new LatestDeletes(VERSION, digests)));
      disk.rename(draft, folder.resolve(DELETES));
    }
  }

  List<SentChunk> readChunks() throws IOException {
    SentChunks sent = read(CHUNKS, SentChunks.class);
    return sent == null ? List.of() : sent.chunks();
  }

  void writeChunks(List<SentChunk> chunks) throws IOException {
    write(CHUNKS, new SentChunks(VERSION, chunks));
  }

  /** Needs no free space, since it must succeed before a later epoch can be stored. */
  void deleteChunks() throws IOException {
    delete(CHUNKS);
  }

  /** A damaged file counts as a look that failed at {@code now}. */
  BootIndex readBootIndex(long now) throws IOException {
    if (folder == null || disk.stat(folder.resolve(BOOT)) == null) {
      return BootIndex.NONE;
    }
    return Objects.requireNonNullElse(read(BOOT, BootIndex.class), BootIndex.NONE.missed(now));
  }

  void writeBootIndex(BootIndex index) throws IOException {
    write(BOOT, index);
  }

  @Nullable StoredInventory readInventory() throws IOException {
    return read(INVENTORY, StoredInventory.class);
  }

  void writeInventory(@Nullable Position position, Inventory inventory) throws IOException {
    write(INVENTORY, new StoredInventory(VERSION, position, inventory));
  }

  void deleteInventory() throws IOException {
    delete(INVENTORY);
  }

  void deleteAll() throws IOException {
    if (folder != null && disk.stat(folder) != null) {
      for (String name : disk.list(folder)) {
        delete(name);
      }
      disk.delete(folder);
    }
  }

  private void markOutdated(IOException failure) {
    try {
      if (folder != null && disk.stat(folder.resolve(STATE)) != null) {
        disk.rename(folder.resolve(STATE), folder.resolve(OUTDATED));
      }
    } catch (IOException e) {
      failure.addSuppressed(e);
    }
  }

  /** Null if there is no such file, or if it is damaged. */
  private <T> @Nullable T read(String name, Class<T> type) throws IOException {
    if (folder == null || disk.stat(folder.resolve(name)) == null) {
      return null;
    }
    Path file = folder.resolve(name);
    byte[] bytes = disk.readAll(file);
    try {
      int version = Json.version(bytes);
      if (version > VERSION) {
        throw new SetupException(
            "%s has format version %s, and this release reads %s"
                .formatted(Text.quote(file), version, VERSION),
            "Use the release that wrote it");
      }
      return Json.read(bytes, type, table);
    } catch (IOException e) {
      LOG.warn("{} is damaged, and is ignored: {}", Text.quote(file), Text.quote(Text.describe(e)));
      damaged |= type == StoredState.class;
      return null;
    }
  }

  private void write(String name, Object value) throws IOException {
    if (folder != null) {
      disk.createFolders(folder);
      disk.writeDurably(folder.resolve(name), Json.write(value));
    }
  }

  private void delete(String name) throws IOException {
    if (folder != null && disk.stat(folder.resolve(name)) != null) {
      disk.delete(folder.resolve(name));
    }
  }
}
