package io.iotdbwal.resync;

import io.iotdbwal.change.Delete;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.replay.WalFile;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.tsfile.DataFileName;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells from the data files and the log whether a restart of IoTDB followed a crash. */
final class Restarts {
  private static final Logger LOG = LoggerFactory.getLogger(Restarts.class);

  private final RegionContext region;
  private final RegionState state;
  private long askedFor;
  private long loggedIndex;

  Restarts(RegionContext region, RegionState state) {
    this.region = region;
    this.state = state;
  }

  /** Takes note of the latest start before replay lets the slot reclaim the files that show it. */
  void lookBeforeReplay(long generation) {
    try {
      loggedBefore(Boot.latest(region, Boot.UNKNOWN), generation);
    } catch (IOException e) {
      LOG.debug("The first scan of region {} will look again", region.region(), e);
    }
  }

  /**
   * Whether IoTDB was restarted after it had written to its data files what it may not have logged.
   * A clean shutdown logs everything.
   *
   * @param complete the baseline, or else the previous inventory
   */
  boolean mayHaveLostWrites(
      Inventory previous, Inventory complete, Scan scan, InventoryDiff latest, Checkpoint log)
      throws IOException {
    Inventory now = scan.inventory();
    if (!latest.hasRestarted() || latest.hasRecovered()) {
      return latest.hasRecovered();
    }
    boolean known = !previous.boot().equals(Boot.UNKNOWN);
    // Compaction hides whether a load or a recovery made a mark.
    if (known && latest.loaded.keySet().stream().anyMatch(DataFileName::isCompacted)) {
      return true;
    }
    // The log of a start in between has used the lost search indexes again.
    boolean twice = known && now.boot().count() > previous.boot().count() + 1;
    long logged =
        twice
            ? -1
            : Objects.requireNonNullElse(
                loggedBefore(now.boot(), log.generation()), log.index().last());
    InventoryDiff unproven = new InventoryDiff(complete, now);
    for (Map.Entry<DataFileName, DataFile> each : now.files().entrySet()) {
      DataFileName name = each.getKey();
      DataFile file = each.getValue();
      boolean unlogged = twice || file.replicated() || file.searchIndex() > logged;
      if (name.time() < now.boot().at()
          && ((unlogged && unproven.added.containsKey(name))
              || (region.tracksDeletes()
                  && unproven.hasOtherDeletions(name)
                  && !hasLoggedDeletes(scan, unproven, name, file)))) {
        return true;
      }
    }
    return false;
  }

  private boolean hasLoggedDeletes(Scan scan, InventoryDiff diff, DataFileName name, DataFile file)
      throws IOException {
    List<Delete> gained = scan.provenDeletes(region.disk(), diff, name);
    boolean stored = !diff.added.containsKey(name);
    return gained != null
        && !diff.loaded.containsKey(name)
        && gained.stream().allMatch(delete -> state.loggedDeletes.follows(delete, file, stored));
  }

  /**
   * A search index through which the log is known to have reached before a start. The first answer
   * for a start is kept, since the files that show it are reclaimed.
   *
   * @return null if IoTDB has not touched the log since that start
   */
  private @Nullable Long loggedBefore(Boot boot, long generation) throws IOException {
    if (askedFor == boot.at()) {
      return loggedIndex;
    }
    for (WalFile file : region.wal().list(generation).files().values()) {
      FileStamp stamp = region.disk().stat(file.path());
      if (stamp != null && TimeUnit.NANOSECONDS.toMillis(stamp.modifiedNanos()) >= boot.at()) {
        askedFor = boot.at();
        loggedIndex = file.name().startIndex();
        return loggedIndex;
      }
    }
    return null;
  }
}
