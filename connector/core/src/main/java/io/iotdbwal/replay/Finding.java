package io.iotdbwal.replay;

import io.iotdbwal.format.Entry;
import io.iotdbwal.format.UnsupportedWalException;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.source.SkippedFile.Cause;
import io.iotdbwal.source.SourceFile;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What the reader met at the cursor. Facts alone: {@link GapRules} says what they mean. */
sealed interface Finding {
  /** The cursor's file was opened. */
  record Opened(WalFileName name) implements Finding {}

  /**
   * A whole entry.
   *
   * @param number the entry's number in its file, which is below the cursor's while resuming
   * @param firstChange whether it is the file's first change
   * @param custody what IoTDB has done with a file that has no footer
   */
  record WholeEntry(Entry entry, long number, boolean firstChange, SourceFile file, Custody custody)
      implements Finding {}

  /**
   * The open file has no further whole entry.
   *
   * @param quietMillis for how long the reader has found no new entry
   */
  record EndOfData(FileState file, long quietMillis) implements Finding {}

  /**
   * The next entry cannot be read.
   *
   * @param searched whether the file was searched for a later entry that can
   * @param nextReadable the entry that the search found
   */
  record Damage(
      FileState file, Cause cause, IOException error, boolean searched, @Nullable Long nextReadable)
      implements Finding {
    Damage(FileState file, Cause cause, IOException error) {
      this(file, cause, error, false, null);
    }
  }

  /** Two fresh listings lack the cursor's file, or the cursor's region was removed. */
  record NoFile() implements Finding {}

  /** The slot has evicted the cursor's file. */
  record Evicted(Listing.EvictedFile file, EvictionNote note) implements Finding {}

  record IoError(IOException error) implements Finding {}

  record UnsupportedFormat(UnsupportedWalException error) implements Finding {}

  /** The configuration leaves the region's database out, so only its folder was listed. */
  record Excluded() implements Finding {}

  /**
   * The open file, where reading stopped.
   *
   * @param entries the number of whole entries before that point
   * @param footerEntries the number that a sound footer gives
   * @param size the length that the reader saw
   * @param stamp the state of whatever has the file's version id now
   * @param seenLive whether the reader reached the file's end while it was the newest
   * @param salvaged whether the whole entries of a torn last segment were read too
   * @param heldRequestEnded whether the unreadable entry's first bytes show that it is no part of
   *     the held request
   * @param custody what IoTDB has done with a file that has no footer
   */
  record FileState(
      SourceFile source,
      Ending ending,
      long entries,
      @Nullable Long footerEntries,
      long size,
      FileStamp stamp,
      boolean seenLive,
      boolean salvaged,
      boolean heldRequestEnded,
      Custody custody) {}

  /**
   * Whether IoTDB still has the inode that is being read. From 2.0.12, crash repair never seals
   * that inode: it replaces the file by a sealed copy, or sets it aside.
   */
  enum Custody {
    KEPT,
    /** Only the slot or an open handle has it. */
    ABANDONED,
    /** Crash repair could read none of it, and gave it the suffix {@code .broken}. */
    SET_ASIDE
  }

  /** What follows the last whole entry of a file. */
  enum Ending {
    FOOTER,
    /** The end marker, and then bytes that are no sound footer. */
    DAMAGED_FOOTER,
    /** The file has six bytes or less. */
    EMPTY,
    NOTHING,
    /** A part of an entry or of a segment. */
    TORN
  }

  /** How the newest file ended, which shows whether a later one can have existed. */
  enum Tail {
    /** IoTDB seals a file before it opens the next, so there was no later one. */
    UNSEALED,
    /**
     * The same in format V3, whose writers leave a crashed file unsealed and continue in others.
     */
    UNSEALED_V3,
    /** IoTDB closes an empty file only at a removal or a shutdown. */
    EMPTY,
    SEALED,
    /** The newest file was not read to its end, or ends in a part of an entry. */
    UNKNOWN;

    boolean isUnsealed() {
      return this == UNSEALED || this == UNSEALED_V3;
    }
  }
}
