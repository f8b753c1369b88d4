package io.iotdbwal.format;

import io.iotdbwal.io.OpenFile;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The metadata behind a sealed file's end marker. Entry sizes are read a page at a time. */
final class Footer {
  private static final byte[] END_MARKER = {0, 0, 0, 0, 1, EntryScanner.END_MARKER};
  private static final int TAIL = 4 + Magic.LENGTH;

  /** The first search index and the entry count. */
  private static final int HEAD = 12;

  private static final int PAGE = 1024;

  private final OpenFile file;
  private final int format;
  private final long marker;
  private final int entries;

  private byte[] page = Buffers.EMPTY;
  private int pageFrom;
  private int summed;
  private long sum;

  private Footer(OpenFile file, int format, long marker, int entries) {
    this.file = file;
    this.format = format;
    this.marker = marker;
    this.entries = entries;
  }

  /** Null unless the file ends in an end marker and a footer whose parts fill it exactly. */
  static @Nullable Footer read(OpenFile file, long size) throws IOException {
    if (size < Magic.LENGTH + END_MARKER.length + HEAD + TAIL) {
      return null;
    }
    byte[] tail = FileBytes.exactly(file, size - TAIL, TAIL);
    int format = Magic.supported(tail, 4);
    long length = Bytes.int32(tail, 0);
    long start = size - TAIL - length;
    long marker = start - END_MARKER.length;
    if (format == 0 || length < HEAD || marker < Magic.LENGTH) {
      return null;
    }
    byte[] head = FileBytes.exactly(file, marker, END_MARKER.length + HEAD);
    int entries = Bytes.int32(head, head.length - 4);
    boolean whole =
        Arrays.equals(head, 0, END_MARKER.length, END_MARKER, 0, END_MARKER.length)
            && fills(file, format, start, start + length, entries);
    return whole ? new Footer(file, format, marker, entries) : null;
  }

  /** A damaged count would end the file early in silence, so every byte must be accounted for. */
  private static boolean fills(OpenFile file, int format, long start, long end, long entries)
      throws IOException {
    long at = start + HEAD;
    if (entries != 0) {
      long memTables = entries < 0 ? -1 : count(file, at + 4 * entries, end);
      if (memTables < 0) {
        return false;
      }
      at += 4 * entries + 4 + 8 * memTables;
    }
    if (at == end || format == 2) {
      return at == end;
    }
    // V3 adds writer progress, in the merged layout or in a draft's.
    long overrides = count(file, at + 18 + 8 * entries, end);
    if (overrides >= 0 && at + 22 + 16 * entries + 6 * overrides == end) {
      return true;
    }
    overrides = count(file, at + 20 + 16 * entries, end);
    return overrides >= 0 && at + 24 + 16 * entries + 8 * overrides == end;
  }

  private static int count(OpenFile file, long at, long end) throws IOException {
    return at + 4 > end ? -1 : Bytes.int32(FileBytes.exactly(file, at, 4), 0);
  }

  int format() {
    return format;
  }

  /** Where the end marker's segment starts in the file. */
  long marker() {
    return marker;
  }

  int entries() {
    return entries;
  }

  /** Where the footer's sizes put an entry in the stream. Fast for rising entry numbers. */
  long start(long entry) throws IOException {
    if (entry < summed) {
      summed = 0;
      sum = 0;
    }
    for (; summed < entry; summed++) {
      if (summed < pageFrom || summed >= pageFrom + page.length / 4) {
        long at = marker + END_MARKER.length + HEAD + 4L * summed;
        page = FileBytes.exactly(file, at, 4 * Math.min(PAGE, entries - summed));
        pageFrom = summed;
      }
      sum += Integer.toUnsignedLong(Bytes.int32(page, 4 * (summed - pageFrom)));
    }
    return sum;
  }
}
