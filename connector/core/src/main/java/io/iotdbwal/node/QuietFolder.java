package io.iotdbwal.node;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.Time;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Detects an unchanged region folder with two stat calls, so that idle regions cost little. */
public final class QuietFolder {
  /** Modification times are coarse: a recent one may not move at the next change. */
  private static final long SETTLED_MILLIS = 2000;

  private final Disk disk;
  private final Time time;
  private final Path folder;

  private @Nullable Path newest;

  // A stamp that is too recent to rely on is null.
  private @Nullable FileStamp folderStamp;
  private @Nullable FileStamp newestStamp;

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
      if (holds(folder, folderStamp) && newest != null && holds(newest, newestStamp)) {
        return true;
      }
      newestStamp = null;
      if (!hasSameNames()) {
        Map.Entry<Long, WalFileName> last =
            folderStamp == null ? null : WalFileName.byVersion(disk.list(folder)).lastEntry();
        newest = last == null ? null : folder.resolve(last.getValue().toString());
      }
      newestStamp = newest == null ? null : settledStamp(newest);
    } catch (IOException e) {
      folderStamp = null; // The caller's own listing reports the failure.
    }
    return false;
  }

  /** Like {@link #isQuiet}, but files may have grown. Use only one of the two on an instance. */
  public boolean hasSameNames() throws IOException {
    FileStamp before = folderStamp;
    folderStamp = settledStamp(folder);
    return before != null && before.equals(folderStamp);
  }

  /** Whether a stamp is old enough that any later change will show in it. */
  public static boolean isSettled(FileStamp stamp, Time time) {
    return time.wallMillis() - stamp.modifiedNanos() / 1_000_000 >= SETTLED_MILLIS;
  }

  private boolean holds(Path path, @Nullable FileStamp stamp) throws IOException {
    return stamp != null && stamp.equals(disk.stat(path));
  }

  private @Nullable FileStamp settledStamp(Path path) throws IOException {
    FileStamp stamp = disk.stat(path);
    return stamp != null && isSettled(stamp, time) ? stamp : null;
  }
}
