package io.iotdbwal.resync;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.format.Deletion;
import io.iotdbwal.io.OpenFile;
import io.iotdbwal.io.Text;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.tsfile.DataFileName;
import io.iotdbwal.tsfile.SealedFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One state of a time range: its sealed files, open and with their deletions, and the memtables
 * that hold the rest. It has every change that was logged before it was taken.
 */
final class Cut implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Cut.class);

  private final RegionContext region;
  private final List<SealedFile> files = new ArrayList<>();
  private final Map<DataFileName, DataFile> described = new HashMap<>();
  private final Map<Long, DataFileName> memtables = new HashMap<>();
  private volatile boolean closed;

  /** Says what must hold of the open memtables, and which they are. */
  interface MemtableCheck {
    Map<Long, DataFileName> apply(Map<DataFileName, Path> unsealed) throws IOException;
  }

  private Cut(RegionContext region) {
    this.region = region;
  }

  /**
   * Takes a cut between two listings that must agree.
   *
   * @param known saves reading the resource files that it covers
   * @throws NotReadyException if the files changed meanwhile
   */
  static Cut take(RegionContext region, Range range, Inventory known, MemtableCheck check)
      throws IOException {
    Cut cut = new Cut(region);
    try {
      DataListing listing = range.list(region.folders());
      try {
        cut.open(listing, range.times(), known);
        cut.memtables.putAll(check.apply(listing.unsealed()));
      } finally {
        // This goes before any other failure, which a change of the files may have caused.
        listing.requireUnchanged(range.list(region.folders()), region.disk());
      }
      return cut;
    } catch (IOException | RuntimeException e) {
      cut.close();
      throw e;
    }
  }

  List<SealedFile> files() {
    return files;
  }

  /** What the resource files say of the sealed files. */
  Map<DataFileName, DataFile> described() {
    return described;
  }

  /** The file that each open memtable will become, by id. */
  Map<Long, DataFileName> memtables() {
    return memtables;
  }

  boolean isClosed() {
    return closed;
  }

  /**
   * Whether this keeps files that IoTDB has deleted, on a disk where that could make the slot evict
   * WAL files. Any thread may ask.
   */
  boolean endangersSlot() throws IOException {
    Slot slot = region.task().slot;
    long bytes = 0;
    boolean deleted = false;
    for (SealedFile file : files) {
      bytes += file.content().size();
      deleted |= region.disk().stat(file.path()) == null;
    }
    return deleted && slot != null && slot.isNearFreeSpaceFloor(bytes);
  }

  /** Any thread may call this. */
  @Override
  public void close() {
    closed = true;
    for (SealedFile file : files) {
      try {
        file.content().close();
      } catch (IOException e) {
        LOG.warn("Cannot close {}", Text.quote(file.path()), e);
      }
    }
  }

  private void open(DataListing listing, TimeRange times, Inventory known) throws IOException {
    for (DataFileName name : listing.sealed().keySet()) {
      Path path = listing.pathOf(name);
      DataFile file = known.files().get(name);
      file = file == null ? DataFile.read(region, path) : file;
      if (file.overlaps(times)) {
        List<Deletion> deletions = listing.deletionsOf(name, region.disk());
        OpenFile content = region.task().throttle.meter(Opened.open(region.disk(), path));
        files.add(new SealedFile(name, path, content, deletions));
        described.put(name, file);
      }
    }
  }
}
