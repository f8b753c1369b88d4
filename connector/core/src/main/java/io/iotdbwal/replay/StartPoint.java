package io.iotdbwal.replay;

import io.iotdbwal.format.CorruptWalException;
import io.iotdbwal.format.Region;
import io.iotdbwal.format.WalFileName;
import java.io.IOException;
import java.util.Map;

/** Where a region that has no offset begins. */
public record StartPoint(long file, long entry, long startIndex) {
  /** Nothing of a region that was born under the connector may be missing. */
  public static final StartPoint BIRTH = new StartPoint(0, 0, 0);

  /** The start of the oldest file that is left. */
  public static StartPoint earliest(RegionSource source) throws IOException {
    WalFileName first = source.list(Progress.UNKNOWN).after(-1);
    return first == null ? BIRTH : new StartPoint(first.version(), 0, first.startIndex());
  }

  /** Behind the last entry of the newest file. */
  public static StartPoint latest(RegionSource source, Region region, ReplayContext context)
      throws IOException {
    Map.Entry<Long, WalFile> newest = source.list(Progress.UNKNOWN).files().lastEntry();
    if (newest == null) {
      return BIRTH;
    }
    WalFileName name = newest.getValue().name();
    long entries = 0;
    try (CurrentFile file = CurrentFile.open(newest.getValue(), region, context)) {
      while (file != null && file.reader.next(0) != null) {
        entries++;
      }
    } catch (CorruptWalException e) {
      // Replay starts at the damage, and reports it.
      return new StartPoint(name.version(), entries, name.startIndex());
    }
    return new StartPoint(name.version(), entries, name.startIndex());
  }

  public Progress progress() {
    return new Progress(
        Position.ofEntry(0, file, entry),
        Progress.UNKNOWN,
        Progress.FileMark.NONE,
        new Progress.IndexMark(startIndex, false, false),
        0);
  }
}
