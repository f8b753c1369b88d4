package io.iotdbwal.node;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.Time;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Detects an unchanged region folder with two stat calls, so that idle regions cost little. */
public final class QuietFolder {
  /** Modification times are coarse: a recent one may not move at the next change. */
  private static final long SETTLED_MILLIS = 2000;

  private final Disk disk;
  private final Time time;
  private final Path folder;

  /** The stamps of the folder and its newest file. Empty if either is too recent to rely on. */
  private final Map<Path, FileStamp> stamps = new HashMap<>();

  public QuietFolder(Disk disk, Time time, Path folder) {
    this.disk = disk;
    this.time = time;
    this.folder = folder;
  }

  /**
   * Whether nothing has changed since the last call that returned false. After false, the caller
   * must list the folder.
   */
  public boolean isQuiet() {
    try {
      if (!stamps.isEmpty() && stampsHold()) {
        return true;
      }
      stamps.clear();
      if (stampIfSettled(folder)) {
        Map.Entry<Long, WalFileName> newest = WalFileName.byVersion(disk.list(folder)).lastEntry();
        if (newest == null || !stampIfSettled(folder.resolve(newest.getValue().toString()))) {
          stamps.clear();
        }
      }
    } catch (IOException e) {
      stamps.clear(); // The caller's own listing reports the failure.
    }
    return false;
  }

  private boolean stampsHold() throws IOException {
    for (Map.Entry<Path, FileStamp> each : stamps.entrySet()) {
      if (!each.getValue().equals(disk.stat(each.getKey()))) {
        return false;
      }
    }
    return true;
  }

  private boolean stampIfSettled(Path path) throws IOException {
    FileStamp stamp = disk.stat(path);
    if (stamp == null || time.wallMillis() - stamp.modifiedNanos() / 1_000_000 < SETTLED_MILLIS) {
      return false;
    }
    stamps.put(path, stamp);
    return true;
  }
}
