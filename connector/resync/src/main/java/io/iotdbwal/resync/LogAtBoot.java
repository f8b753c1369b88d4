package io.iotdbwal.resync;

import io.iotdbwal.io.FileStamp;
import io.iotdbwal.replay.WalFile;
import io.iotdbwal.source.Checkpoint;
import java.io.IOException;
import java.util.NavigableMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds how far the log had come before IoTDB's latest start. The WAL files that show it can be
 * reclaimed before a scan asks, so the answer is found during replay, and stored.
 */
final class LogAtBoot {
  private static final Logger LOG = LoggerFactory.getLogger(LogAtBoot.class);

  private final RegionContext region;
  private final RegionState state;
  private Boot boot = Boot.UNKNOWN;

  /** The WAL versions below this one are known to be older than {@link #boot}. */
  private long untouchedBelow = -1;

  LogAtBoot(RegionContext region, RegionState state) {
    this.region = region;
    this.state = state;
  }

  /** Called whenever replay enters a file, before an offset in that file can be stored. */
  void look(Checkpoint at) {
    if (!region.settings().repairs()) {
      return;
    }
    try {
      Boot latest = Boot.latest(region, boot);
      if (!latest.equals(boot) || at.position().file() >= untouchedBelow) {
        index(latest, at.generation());
      }
    } catch (IOException e) {
      state.setBootIndex(state.bootIndex().missed(region.task().replay.time().wallMillis()));
      LOG.debug("Cannot find IoTDB's latest start in the log of region {}", region.region(), e);
    }
  }

  /**
   * A search index through which the log is known to have reached before a start.
   *
   * @return null if IoTDB has not touched the log since that start
   */
  @Nullable Long index(Boot start, long generation) throws IOException {
    BootIndex known = state.bootIndex();
    boot = start;
    untouchedBelow = -1;
    if (known.bootAt() == start.at()) {
      return known.index();
    }
    NavigableMap<Long, WalFile> files = region.wal().list(generation).files();
    for (WalFile file : files.values()) {
      FileStamp stamp = region.disk().stat(file.path());
      if (stamp != null && TimeUnit.NANOSECONDS.toMillis(stamp.modifiedNanos()) >= start.at()) {
        state.setBootIndex(known.found(start.at(), file.name().startIndex()));
        return state.bootIndex().index();
      }
    }
    untouchedBelow = files.isEmpty() ? -1 : files.lastKey();
    return null;
  }
}
