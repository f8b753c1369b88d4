package io.iotdbwal.format;

import io.iotdbwal.format.Segments.Segment;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Finds an entry after corruption in a file that has no footer. Only the starts of segments are
 * tried, since a value could hold bytes that look like an entry.
 */
record SegmentSearch(Segments segments, EntryStream stream, EntryScanner scanner) {
  /**
   * Where reading can go on.
   *
   * @param passed the entry before it, if one was passed whole
   */
  record Found(long offset, @Nullable Entry passed) {}

  /**
   * Passes at least one entry, so that a later one never gets a higher number than a footer would
   * give it. Null if that cannot be done yet, or if a segment's header is damaged.
   *
   * @param startsEntry false if the damaged bytes can be the tail of the entry before
   */
  @Nullable Found after(long damaged, boolean startsEntry) throws IOException {
    boolean passesEntry = startsEntry || damaged == 0;
    long offset = 0;
    for (Segment each = sound(Magic.LENGTH); each != null; each = sound(each.end())) {
      offset += each.original();
      passesEntry |= offset == damaged;
      if (offset > damaged && isEntryStart(offset)) {
        return passesEntry ? new Found(offset, null) : afterEntryAt(offset);
      }
    }
    return null;
  }

  /** A snapshot does not count: its header is too short to tell it from the middle of an entry. */
  private boolean isEntryStart(long offset) throws IOException {
    try {
      stream.begin(offset);
      return !stream.hasMore() || scanner.scan(0).type() != EntryType.SNAPSHOT;
    } catch (IncompleteEntry e) {
      return scanner.hasHeader();
    } catch (CorruptWalException e) {
      return false;
    }
  }

  private @Nullable Found afterEntryAt(long offset) throws IOException {
    try {
      stream.begin(offset);
      Entry first = scanner.scan(0);
      return new Found(offset + first.size(), first);
    } catch (IncompleteEntry e) {
      return null;
    }
  }

  private @Nullable Segment sound(long position) throws IOException {
    try {
      return segments.at(position);
    } catch (CorruptWalException e) {
      return null;
    }
  }
}
