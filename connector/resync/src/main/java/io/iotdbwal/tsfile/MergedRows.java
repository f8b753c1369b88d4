package io.iotdbwal.tsfile;

import io.iotdbwal.change.Insert;
import io.iotdbwal.change.TimeRange;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Merges sealed files and memtables from a key on: each cell once, with the value that wins, and
 * each row whole.
 */
public final class MergedRows {
  private final Selection selection;
  private final TagNames tagNames;
  private final KeyRange keys;
  private final Sources sources;
  private final Batches batches = new Batches();
  private @Nullable DeviceMerge merge;
  private @Nullable Window window;

  /** Rows that end at the highest time. No key follows them until the next device is known. */
  private @Nullable Insert held;

  private @Nullable RowKey resumeAt;
  private @Nullable IOException failure;
  private boolean done;

  /**
   * Reads nothing yet. It stops before {@link Memtables#end}, and the memtables must not change
   * while it is in use.
   *
   * @param from not before the key from which the memtables were filled
   * @param open each memtable's rank, as the name of its future file. Other memtables are ignored
   */
  public MergedRows(
      Selection selection,
      @Nullable RowKey from,
      List<SealedFile> files,
      Memtables memtables,
      Map<Long, DataFileName> open,
      TagNames tagNames) {
    RowKey filledFrom = memtables.keys().from();
    if (filledFrom != null && (from == null || KeyRange.isBefore(from, filledFrom))) {
      throw new IllegalArgumentException("The memtables lack the rows before " + filledFrom);
    }
    this.selection = selection;
    this.tagNames = tagNames;
    this.keys = new KeyRange(selection.range(), from, memtables.end());
    this.sources = new Sources(selection.table(), keys.firstDevice(), files, memtables, open);
    this.resumeAt = from;
  }

  /**
   * Does a small amount of work, and returns consecutive rows of one device. Null if the work gave
   * no row.
   *
   * @throws IOException if a file cannot be read. Every later call throws it too
   */
  public @Nullable Insert next() throws IOException {
    if (failure != null) {
      throw failure;
    }
    try {
      return done ? null : step();
    } catch (IOException e) {
      failure = e;
      throw e;
    }
  }

  public boolean isDone() {
    return done;
  }

  /**
   * Where a new merge, over a later set of files, goes on so that no row is missed or repeated. It
   * is valid between any two calls, and after a failure. Null means the very start, or once this
   * {@link #isDone is done}, that nothing is left.
   */
  public @Nullable RowKey resumeAt() {
    return resumeAt;
  }

  private @Nullable Insert step() throws IOException {
    if (window == null && merge != null && !merge.isDone()) {
      window = merge.next();
      if (window == null) {
        return null;
      }
      batches.start(window);
    }
    if (window != null) {
      return nextRows(window);
    } else if (!sources.isReady()) {
      sources.prepare();
      return null;
    }
    nextDevice();
    Insert released = held;
    held = null;
    return released;
  }

  private @Nullable Insert nextRows(Window current) {
    Insert rows = batches.hasNext() ? batches.next(current) : null;
    long passed =
        rows != null && batches.hasNext() ? rows.time(rows.rows() - 1) : current.lastTime();
    window = batches.hasNext() ? current : null;
    if (passed == Long.MAX_VALUE) {
      held = rows;
      return null;
    }
    resumeAt = new RowKey(current.device(), passed + 1);
    return rows;
  }

  private void nextDevice() {
    DeviceKey device = sources.peek();
    RowKey end = keys.end();
    if (device == null || keys.endsBefore(device)) {
      done = true;
      merge = null;
      resumeAt = end == null ? null : notBeforeStart(end);
      return;
    }
    TimeRange times = keys.timesOf(device);
    boolean wanted = times != null && selection.devices().test(device.id());
    merge = times != null && wanted ? new DeviceMerge(device.id(), times, tagNames) : null;
    sources.take(device, merge);
    RowKey from = keys.from();
    if (from == null || !from.device().equals(device.id())) {
      resumeAt = new RowKey(device.id(), Long.MIN_VALUE);
    }
  }

  /** The memtables' end can have moved below a start that was within it. */
  private RowKey notBeforeStart(RowKey key) {
    RowKey from = keys.from();
    return from != null && KeyRange.isBefore(key, from) ? from : key;
  }
}
