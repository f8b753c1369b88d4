package io.iotdbwal.resync;

import io.iotdbwal.io.FileStamp;
import io.iotdbwal.replay.WalFile;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.tsfile.DataFileName;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells from file times when IoTDB was started, and what it had logged by then. */
final class Restarts {
  private static final Logger LOG = LoggerFactory.getLogger(Restarts.class);

  /** IoTDB counts its starts in this file, and so rewrites it at each. */
  private static final String COUNTER = "pipe/reboot_times.txt";

  private final RegionContext region;
  private long askedFor;
  private long loggedIndex;

  Restarts(RegionContext region) {
    this.region = region;
  }

  /** In milliseconds since 1970, or 0 if unknown. */
  static long startedAt(RegionContext region) throws IOException {
    FileStamp counter =
        region.disk().stat(region.task().node.folders().systemDir().resolve(COUNTER));
    return counter == null ? 0 : TimeUnit.NANOSECONDS.toMillis(counter.modifiedNanos());
  }

  /** Takes note of the latest start before replay lets the slot reclaim the files that show it. */
  void lookBeforeReplay(long generation) {
    try {
      loggedBefore(startedAt(region), generation);
    } catch (IOException e) {
      LOG.debug("The first scan of region {} will look again", region.region(), e);
    }
  }

  /**
   * A search index through which the log is known to have reached before a start. The first answer
   * for a start is kept, since the files that show it are reclaimed.
   *
   * @return null if IoTDB has not touched the log since that start
   */
  private @Nullable Long loggedBefore(long startedAt, long generation) throws IOException {
    if (askedFor == startedAt) {
      return loggedIndex;
    }
    for (WalFile file : region.wal().list(generation).files().values()) {
      FileStamp stamp = region.disk().stat(file.path());
      if (stamp != null && TimeUnit.NANOSECONDS.toMillis(stamp.modifiedNanos()) >= startedAt) {
        askedFor = startedAt;
        loggedIndex = file.name().startIndex();
        return loggedIndex;
      }
    }
    return null;
  }

  /**
   * Whether IoTDB was restarted after it had written to its data files what it may not have logged.
   * A clean shutdown logs everything.
   */
  boolean mayHaveLostWrites(
      Inventory previous, @Nullable Inventory complete, Inventory now, Checkpoint log)
      throws IOException {
    if (now.startedAt() == previous.startedAt()) {
      return false;
    }
    // Compaction hides whether a load or a recovery made a mark.
    if (previous.startedAt() != 0
        && now.markedSince(previous).keySet().stream().anyMatch(DataFileName::isCompacted)) {
      return true;
    }
    long logged =
        Objects.requireNonNullElse(
            loggedBefore(now.startedAt(), log.generation()), log.index().last());
    Inventory known = complete == null ? previous : complete;
    for (Map.Entry<DataFileName, DataFile> each : now.files().entrySet()) {
      DataFile file = each.getValue();
      boolean isNew = !known.files().containsKey(each.getKey());
      if (each.getKey().time() < now.startedAt()
          && (!file.deletions().equals(known.deletionsOf(each.getKey()))
              || (isNew && (file.replicated() || file.searchIndex() > logged)))) {
        return true;
      }
    }
    return false;
  }
}
