package io.iotdbwal.resync;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.change.DeviceId;
import io.iotdbwal.change.Insert;
import io.iotdbwal.replay.WalSource;
import io.iotdbwal.tsfile.DataFileName;
import io.iotdbwal.tsfile.FileCheck;
import io.iotdbwal.tsfile.Memtables;
import io.iotdbwal.tsfile.MergedRows;
import io.iotdbwal.tsfile.RowKey;
import io.iotdbwal.tsfile.SealedFile;
import io.iotdbwal.tsfile.Selection;
import io.iotdbwal.tsfile.TagNames;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Prepares the chunks of one range, in steps between which the log is read. */
final class RangeReader {
  /**
   * The share of the heap for the rows of open memtables. More take further passes over the WAL.
   */
  private static final int HEAP_SHARE = 8;

  private final RegionContext region;
  private final RegionState state;
  private final Job job;
  private final Range range;
  private final Selection selection;
  private final Clears clears;
  private final RegionTagNames tagNames;
  private final Set<DataFileName> checked = new HashSet<>();
  private final Map<DataFileName, DeviceId> checkedThrough = new HashMap<>();
  private @Nullable MemtableLog memtables;

  RangeReader(RegionContext region, RegionState state, Job job, Range range) {
    this.region = region;
    this.state = state;
    this.job = job;
    this.range = range;
    Scope scope = job.scope();
    this.selection =
        new Selection(
            region.isTableModel(),
            range.times(),
            device ->
                region.publishes(device)
                    && (!scope.onlyThoseTables() || scope.tables().contains(device.target())));
    this.clears = new Clears(region, job, range.times());
    this.tagNames = new RegionTagNames(region);
  }

  /** Whether a job is still to be sent as this reader would send it. */
  boolean fits(Job now) {
    return now.scope().equals(job.scope());
  }

  /**
   * Takes one step, and gives the next chunk if it is ready. The log must not be read between this
   * call and the chunk's end.
   *
   * @param catalog a fresh reading, or null
   */
  @Nullable Chunk prepare(
      Progress progress,
      Inventory inventory,
      @Nullable Catalog catalog,
      LogEnd log,
      WalSource source)
      throws IOException {
    clears.limitTo(catalog == null ? null : Unexpired.of(region));
    boolean followsLog = hasOpenMemtables(log);
    if (!followsLog) {
      release();
    } else if (!readMemtables(progress.from(), log)) {
      return null;
    }
    // The cut comes last: a memtable that is still open has lost no WAL file during the reading.
    Cut cut = Cut.take(region, range, inventory, unsealed -> openMemtables(unsealed, log));
    try {
      if (!followsLog && !cut.memtables().isEmpty()) {
        throw DataListing.changed();
      }
      TagNames tags = tagNames.among(inventory, cut, catalog);
      boolean begins = progress.current() == null;
      if (begins && !clears.isEmpty() && !check(cut, tags)) {
        cut.close();
        return null;
      }
      cut.described().values().forEach(file -> file.tables().forEach(clears::note));
      Memtables rows = memtables == null ? newMemtables(progress.from()) : memtables.rows();
      return new Chunk(
          region,
          source,
          job.reason(),
          cut,
          begins ? clears.deletes() : List.of(),
          new MergedRows(selection, progress.from(), cut.files(), rows, cut.memtables(), tags),
          begins ? progress.begin(range.times(), clears.kind()) : progress);
    } catch (IOException | RuntimeException e) {
      cut.close();
      throw e;
    }
  }

  /** Drops the rows of the open memtables. The next chunk reads them again. */
  void release() {
    if (memtables != null) {
      memtables.close();
      memtables = null;
    }
  }

  private boolean hasOpenMemtables(LogEnd log) throws IOException {
    return !openMemtables(range.list(region.folders()).unsealed(), log).isEmpty();
  }

  private Map<Long, DataFileName> openMemtables(Map<DataFileName, Path> unsealed, LogEnd log)
      throws IOException {
    OpenMemtables open = OpenMemtables.read(region);
    open.requireAllDataDirs(log.lastIndex() > 0);
    if (memtables != null) {
      memtables.rows().retain(open::mayBeOpen);
    }
    long damaged = memtables == null ? -1 : memtables.damagedThrough();
    return open.of(unsealed, Math.max(state.damagedThrough(), damaged));
  }

  private boolean readMemtables(@Nullable RowKey from, LogEnd log) throws IOException {
    if (memtables == null) {
      memtables =
          new MemtableLog(
              region,
              log.checkpoint().generation(),
              OpenMemtables.read(region),
              range,
              newMemtables(from),
              this::noteInsert);
    }
    return memtables.readToEnd();
  }

  private Memtables newMemtables(@Nullable RowKey from) {
    return new Memtables(selection, from, Runtime.getRuntime().maxMemory() / HEAP_SHARE);
  }

  private void noteInsert(long memtable, Insert insert) {
    clears.note(insert.target());
    state.noteTable(insert);
    if (region.settings().repairs()) {
      state.published.note(memtable, insert);
    }
  }

  /** Returns false if files are left to check. */
  private boolean check(Cut cut, TagNames tags) throws IOException {
    long deadline = region.task().endOfSlice();
    for (SealedFile file : cut.files()) {
      if (checked.contains(file.name())) {
        continue;
      }
      DeviceId after = checkedThrough.get(file.name());
      FileCheck check =
          new FileCheck(selection, file, tags, after, device -> clears.note(device.target()));
      while (!check.isDone()) {
        check.step();
        DeviceId last = check.lastChecked();
        if (last != null && !last.equals(after) && mustPause(deadline)) {
          checkedThrough.put(file.name(), last);
          return false;
        }
      }
      checked.add(file.name());
      if (region.now() >= deadline) {
        return cut.files().stream().map(SealedFile::name).allMatch(checked::contains);
      }
    }
    return true;
  }

  private boolean mustPause(long deadline) {
    return Math.max(region.now(), region.task().throttle.readyAt()) > deadline;
  }
}
