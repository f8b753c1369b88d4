package io.iotdbwal.format;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.OpenFile;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** How the changes of a WAL file relate to those of an earlier file with the same name. */
public enum FileOverlap {
  /** The earlier file has no readable change. */
  NOTHING_TO_COMPARE,
  /** The later file begins with all the changes of the earlier one. */
  WHOLE,
  /** The later file is sealed, and has only the first changes of the earlier one, or none. */
  CUT,
  /** The same, but it is not sealed, so it may still grow. */
  PREFIX,
  DIFFERENT;

  /** Of a larger change, only the header and the size are compared. */
  private static final int MAX_COMPARED_BYTES = 1 << 20;

  /** Reads both files up to their first difference. */
  public static FileOverlap of(Disk disk, Path earlier, Path later, String database)
      throws IOException {
    try (OpenFile one = disk.open(earlier);
        OpenFile other = disk.open(later)) {
      return of(
          new WalFileReader(one, database, new Buffers()),
          new WalFileReader(other, database, new Buffers()));
    } catch (UnsupportedWalException e) {
      return DIFFERENT; // Replay reports the cause, so both files must stay.
    }
  }

  private static FileOverlap of(WalFileReader earlier, WalFileReader later) throws IOException {
    Entry ours = nextChange(earlier);
    if (ours == null) {
      return NOTHING_TO_COMPARE;
    }
    for (; ours != null; ours = nextChange(earlier)) {
      Entry theirs = nextChange(later);
      if (theirs == null) {
        return later.sealedEntries().isPresent() ? CUT : PREFIX;
      }
      if (!ours.hasSameContent(theirs)) {
        return DIFFERENT;
      }
    }
    return WHOLE;
  }

  private static @Nullable Entry nextChange(WalFileReader reader) throws IOException {
    try {
      Entry entry = reader.next(MAX_COMPARED_BYTES);
      while (entry != null && !entry.type().isChange()) {
        entry = reader.next(MAX_COMPARED_BYTES);
      }
      return entry;
    } catch (CorruptWalException e) {
      return null; // Replay reports the damage.
    }
  }
}
