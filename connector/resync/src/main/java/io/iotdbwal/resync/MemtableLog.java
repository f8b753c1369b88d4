package io.iotdbwal.resync;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.Delete;
import io.iotdbwal.change.Insert;
import io.iotdbwal.format.CorruptWalException;
import io.iotdbwal.format.Entry;
import io.iotdbwal.format.UnsupportedWalException;
import io.iotdbwal.format.WalFileReader;
import io.iotdbwal.io.OpenFile;
import io.iotdbwal.replay.WalFile;
import io.iotdbwal.tsfile.DataFileName;
import io.iotdbwal.tsfile.Memtables;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Rebuilds open memtables from the WAL, in short steps, and follows the log afterwards. */
final class MemtableLog implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(MemtableLog.class);

  private final RegionContext region;
  private final long generation;
  private final OpenMemtables open;
  private final Range range;
  private final Memtables rows;
  private final Listener listener;
  private final NavigableMap<Long, WalFile> unread = new TreeMap<>();
  private long version = -1;
  private @Nullable OpenFile file;
  private @Nullable WalFileReader reader;
  private boolean reachedWanted;
  private long damagedThrough = -1;

  /** Hears of each insert into a wanted memtable. */
  interface Listener {
    void inserted(long memtable, Insert insert);
  }

  MemtableLog(
      RegionContext region,
      long generation,
      OpenMemtables open,
      Range range,
      Memtables rows,
      Listener listener) {
    this.region = region;
    this.generation = generation;
    this.open = open;
    this.range = range;
    this.rows = rows;
    this.listener = listener;
  }

  Memtables rows() {
    return rows;
  }

  /** The highest version of which an entry could not be read, or -1. */
  long damagedThrough() {
    return damagedThrough;
  }

  /** Reads for a short time, and returns whether it reached the end of the log. */
  boolean readToEnd() throws IOException {
    long deadline = region.task().endOfSlice();
    try {
      for (boolean looked = false; reader != null || openNext(); ) {
        WalFileReader current = Objects.requireNonNull(reader);
        if (readEntry(current)) {
          if (region.now() >= deadline) {
            return false;
          }
          continue;
        }
        if (looked && unread.isEmpty()) {
          return true;
        }
        // IoTDB seals a file before it creates the next, so the size is read after the listing.
        looked = unread.isEmpty();
        list();
        if (!current.refresh() && !unread.isEmpty()) {
          damagedThrough = current.ended() || current.empty() ? damagedThrough : version;
          close();
          looked = false;
        }
      }
      return true;
    } catch (UnsupportedWalException e) {
      throw new IOException("Cannot rebuild the open memtables: " + e.getMessage(), e);
    } finally {
      if (reader != null) {
        reader.park();
      }
    }
  }

  @Override
  public void close() {
    try (OpenFile closing = file) {
      if (reader != null) {
        reader.recycle();
      }
    } catch (IOException e) {
      LOG.warn("Cannot close version {} of region {}", version, region.region(), e);
    }
    file = null;
    reader = null;
  }

  /** Returns false if the file has no further entry that can be read. */
  private boolean readEntry(WalFileReader current) throws IOException {
    Entry entry;
    try {
      entry =
          current.isOutdated()
              ? null
              : current.next(region.task().replay.settings().maxEntryBytes());
    } catch (CorruptWalException | EOFException e) {
      damagedThrough = version;
      return false;
    }
    if (entry == null) {
      return false;
    }
    // A delete that meets a flush is not logged under that memtable's id.
    if (entry.type().isDelete() || (entry.type().isChange() && isWanted(entry.memTableId()))) {
      apply(entry);
    }
    return true;
  }

  private boolean isWanted(long memtable) {
    DataFileName name = open.fileOf(memtable);
    return open.mayBeOpen(memtable, version) && (name == null || range.includes(name));
  }

  private void apply(Entry entry) {
    if (!entry.hasBody()) {
      damagedThrough = version;
      return;
    }
    for (Change change : region.task().replay.decoder().decode(entry)) {
      if (change instanceof Insert insert) {
        rows.insert(entry.memTableId(), insert);
        listener.inserted(entry.memTableId(), insert);
      } else {
        rows.delete((Delete) change);
      }
    }
  }

  /** Files that are gone are passed over, since IoTDB keeps every file of an open memtable. */
  private boolean openNext() throws IOException {
    list();
    for (int vanished = 0; !unread.isEmpty(); ) {
      WalFile next = unread.pollFirstEntry().getValue();
      try {
        file = region.disk().open(next.path());
      } catch (NoSuchFileException e) {
        if (++vanished > 2) {
          throw new NotReadyException("the WAL files keep changing", /* brief= */ true);
        }
        unread.clear(); // It was renamed, reclaimed or deleted.
        list();
        continue;
      }
      version = next.name().version();
      reader = new WalFileReader(file, region.region().database(), region.task().replay.buffers());
      if (reachedWanted || holdsWanted(reader)) {
        reachedWanted = true;
        return true;
      }
      close();
      list();
    }
    return false;
  }

  /** A memtable snapshot raises the checkpoint's first version, so a footer counts for more. */
  private boolean holdsWanted(WalFileReader opened) throws IOException {
    opened.refresh();
    Set<Long> ids = opened.memTableIds();
    return version >= open.firstVersion()
        || unread.isEmpty()
        || (ids != null && ids.stream().anyMatch(this::isWanted));
  }

  /** One listing can miss a file that is being renamed. */
  private void list() throws IOException {
    if (unread.isEmpty()) {
      unread.putAll(region.wal().list(generation).files().tailMap(version, false));
      if (!unread.isEmpty() && unread.lastKey() - version != unread.size()) {
        unread.putAll(region.wal().list(generation).files().tailMap(version, false));
      }
    }
  }
}
