package io.iotdbwal.model;

import static io.iotdbwal.testing.Entries.NO_INDEX;
import static io.iotdbwal.testing.Entries.separator;

import io.iotdbwal.model.LoggedChange.Kind;
import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.ManualTime;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Plays IoTDB, and remembers every change that it has logged. */
final class Server {
  /** Fewer than the bytes of any segment, compressed or not. */
  private static final int TORN_BYTES = 4;

  final List<LoggedChange> changes = new ArrayList<>();

  private final WalFolders folders;
  private final ManualTime time;
  private final Map<String, Generation> regions = new TreeMap<>();
  private final List<Generation> generations = new ArrayList<>();
  private long lastId;

  Server(WalFolders folders, ManualTime time) {
    this.folders = folders;
    this.time = time;
  }

  List<Generation> regions() {
    return List.copyOf(regions.values());
  }

  /**
   * Notes that the connector has had a fair chance to learn, for good, of the folders and files
   * that exist now. The oracle excuses nothing about them as unseen.
   */
  void noteSeen() {
    for (Generation generation : regions.values()) {
      generation.seen |= !generation.files.isEmpty();
      for (LogFile file : generation.files) {
        file.seen = true;
        file.seenSinceRepair = true;
      }
    }
  }

  /** Notes that the tasks have caught up, and that their offsets are stored. */
  void noteStored() {
    generations.forEach(each -> each.removalStored |= each.isRemoved());
  }

  /**
   * Notes a start with no slot. An offset names neither a region for which none was stored, nor
   * which of two folders with one name it was taken from.
   */
  void noteStartWithoutSlot(Predicate<String> hasOffset) {
    for (Generation gone : generations) {
      if (gone.isRemoved() && !gone.removalStored) {
        List<Generation> since =
            generations.stream()
                .filter(each -> each.region.equals(gone.region) && each.number >= gone.number)
                .toList();
        if (since.size() > 1 || !hasOffset.test(gone.region)) {
          since.forEach(each -> each.untraceable = true);
        }
      }
    }
  }

  /** Any step but a removal creates its region if need be. */
  void take(Step step) throws IOException {
    Generation region = regions.get(step.region());
    if (region == null && step.action() == Action.REMOVE) {
      return;
    }
    if (region == null) {
      region = new Generation(step.region(), generations.size());
      generations.add(region);
      regions.put(step.region(), region);
      folders.create(region);
    }
    switch (step.action()) {
      case ROLL -> folders.roll(region);
      case SEAL -> folders.seal(region.newest());
      case FLUSH -> flush(region);
      case RESTART -> restart(region, step.among(2) == 1);
      case REPAIR_IN_PLACE, REPAIR_BY_COPY -> crash(region, step);
      case CLEAN_UP, CUT, CORRUPT -> changeOlderFile(region, step);
      case REMOVE -> remove(region, step.among(2) == 0);
      case SNAPSHOT -> {
        folders.roll(region);
        log(region.newest(), NO_INDEX, Entries.snapshot(2));
      }
      default -> request(region, step);
    }
  }

  private void request(Generation region, Step step) throws IOException {
    finishRequest(region);
    LogFile file = writable(region);
    long index = step.action() == Action.REPLICATED ? NO_INDEX : region.nextIndex++;
    switch (step.action()) {
      case ROW, REPLICATED -> log(file, index, row(file, index), separator());
      case TABLET -> log(file, index, tablet(file, index, 2 + step.among(4)), separator());
      case DELETE -> log(file, index, delete(file, index, 1 + step.among(2)));
      case NOTHING -> log(file, NO_INDEX, separator());
      case SPLIT, FAILED -> {
        log(file, index, row(file, index));
        region.nextIndex = index;
        region.requestOpen = step.action() == Action.SPLIT;
      }
      case TORN -> {
        file.add(index, row(file, index), separator());
        file.tornBytes = 1 + step.among(TORN_BYTES);
        folders.save(file);
      }
      default -> throw new IllegalArgumentException("Not a request: " + step);
    }
  }

  /** Logs what is left of a split or torn request. */
  void finishRequest(Generation region) throws IOException {
    if (region.requestOpen) {
      region.requestOpen = false;
      LogFile file = writable(region);
      long index = region.nextIndex++;
      log(file, index, row(file, index), separator());
    } else if (region.newest().tornBytes > 0) {
      region.newest().tornBytes = 0;
      folders.save(region.newest());
    }
  }

  private LogFile writable(Generation region) throws IOException {
    if (region.newest().sealed) {
      folders.openNext(region);
    }
    return region.newest();
  }

  private void log(LogFile file, long index, byte[]... entries) throws IOException {
    file.add(index, entries);
    folders.save(file);
  }

  private byte[] row(LogFile file, long index) {
    remember(++lastId, Kind.ROW, file, 0, 0, index);
    return Entries.row(index, lastId);
  }

  private byte[] tablet(LogFile file, long index, int rows) {
    byte[] entry = Entries.tablet(index, lastId + 1, rows);
    for (int row = 0; row < rows; row++) {
      remember(++lastId, Kind.ROW, file, 0, row, index);
    }
    return entry;
  }

  private byte[][] delete(LogFile file, long index, int memtables) {
    lastId++;
    byte[][] entries = new byte[memtables + 1][];
    for (int copy = 0; copy < memtables; copy++) {
      remember(lastId, copy == 0 ? Kind.DELETE : Kind.DELETE_AGAIN, file, copy, 0, index);
      entries[copy] = Entries.treeDelete(index, Entries.DEVICE + ".s1", lastId, lastId);
    }
    entries[memtables] = separator();
    return entries;
  }

  /** Notes a change of the batch that is about to be logged. */
  private void remember(long id, Kind kind, LogFile file, int entryInBatch, int row, long index) {
    Place place = new Place(file.name.version(), file.entries() + entryInBatch, row);
    changes.add(new LoggedChange(id, kind, file, place, index, time.monotonicMillis()));
  }

  private void flush(Generation region) throws IOException {
    folders.roll(region);
    for (LogFile file : region.older()) {
      folders.delete(file);
    }
  }

  private void restart(Generation region, boolean flushes) throws IOException {
    finishRequest(region);
    if (flushes) {
      flush(region);
    }
    folders.roll(region);
    region.nextIndex = region.newest().lastIndex() + 1;
  }

  private void crash(Generation region, Step step) throws IOException {
    LogFile file = region.newest();
    int whole = file.batches.size() - (file.tornBytes > 0 ? 1 : 0);
    int keep = Math.max(0, whole - step.among(3));
    boolean byCopy = step.action() == Action.REPAIR_BY_COPY;
    if (!file.sealed && byCopy && keep == 0 && step.among(2) == 0) {
      folders.setAside(file);
    } else {
      if (!file.sealed) {
        folders.repair(file, keep, byCopy);
      }
      folders.openNext(region);
    }
    region.requestOpen = false;
    region.nextIndex = region.newest().lastIndex() + 1;
  }

  private void changeOlderFile(Generation region, Step step) throws IOException {
    List<LogFile> older = region.older();
    if (older.isEmpty()) {
      return;
    }
    LogFile file = older.get(step.among(older.size()));
    switch (step.action()) {
      case CUT -> folders.cutShort(file, step.choice() / older.size());
      case CORRUPT -> folders.corrupt(file, step.choice() / older.size());
      default -> folders.delete(file);
    }
  }

  private void remove(Generation region, boolean seals) throws IOException {
    finishRequest(region);
    if (seals) {
      folders.seal(region.newest());
    }
    regions.remove(region.region);
    folders.remove(region);
  }
}
