package io.iotdbwal.format;

import io.iotdbwal.io.OpenFile;
import java.io.IOException;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The metadata after a sealed file's end marker. Entry sizes are read a page at a time. */
final class Footer {
  /** A plain segment of length 1. */
  private static final byte[] END_MARKER = {Segments.PLAIN, 0, 0, 0, 1, EntryCodes.END_MARKER};

  private static final int COUNT_BYTES = Integer.BYTES;
  private static final int ENTRY_SIZE_BYTES = Integer.BYTES;
  private static final int MEMTABLE_ID_BYTES = Long.BYTES;

  /** The first search index and the entry count. */
  private static final int HEAD_BYTES = Long.BYTES + COUNT_BYTES;

  /** The footer's length and the magic. */
  private static final int TAIL_BYTES = Grammar.LENGTH_BYTES + Magic.LENGTH;

  private static final int PAGE_ENTRIES = 1024;

  /** Far more than can be open while one file is written. */
  private static final int MAX_MEMTABLES = 1 << 20;

  /**
   * The two layouts of the writer progress that V3 appends. Each has a fixed part, two longs for
   * each entry, and a counted list of the entries that another node accepted.
   */
  private enum WriterProgress {
    /** One of the longs for each entry comes after the list. A writer is a node id. */
    MERGED(Long.BYTES, Short.BYTES),
    /** Both come before the list. A writer is a node id and an epoch. */
    DRAFT(2 * Long.BYTES, 2 * Short.BYTES);

    private static final int BYTES_PER_ENTRY = 2 * Long.BYTES;

    private final int entryBytesBeforeList;
    private final int writerBytes;

    WriterProgress(int entryBytesBeforeList, int writerBytes) {
      this.entryBytesBeforeList = entryBytesBeforeList;
      this.writerBytes = writerBytes;
    }

    boolean fills(OpenFile file, long start, long end, long entries) throws IOException {
      long fixedEnd = start + Grammar.TIME_RANGE_BYTES + writerBytes;
      long listed = count(file, fixedEnd + entryBytesBeforeList * entries, end);
      long listBytes = COUNT_BYTES + (Integer.BYTES + writerBytes) * listed;
      return listed >= 0 && fixedEnd + BYTES_PER_ENTRY * entries + listBytes == end;
    }
  }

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
    if (size < Magic.LENGTH + END_MARKER.length + HEAD_BYTES + TAIL_BYTES) {
      return null;
    }
    byte[] tail = FileBytes.exactly(file, size - TAIL_BYTES, TAIL_BYTES);
    int format = Magic.supported(tail, Grammar.LENGTH_BYTES);
    long length = Bytes.int32(tail, 0);
    long start = size - TAIL_BYTES - length;
    long marker = start - END_MARKER.length;
    if (format == Magic.UNKNOWN || length < HEAD_BYTES || marker < Magic.LENGTH) {
      return null;
    }
    byte[] head = FileBytes.exactly(file, marker, END_MARKER.length + HEAD_BYTES);
    int entries = Bytes.int32(head, head.length - COUNT_BYTES);
    boolean whole =
        Arrays.equals(head, 0, END_MARKER.length, END_MARKER, 0, END_MARKER.length)
            && fills(file, format, start, start + length, entries);
    return whole ? new Footer(file, format, marker, entries) : null;
  }

  /**
   * A damaged count would end the file early without an error, so every byte must be accounted for.
   */
  private static boolean fills(OpenFile file, int format, long start, long end, long entries)
      throws IOException {
    long at = start + HEAD_BYTES;
    if (entries != 0) {
      long memTables = entries < 0 ? -1 : count(file, at + ENTRY_SIZE_BYTES * entries, end);
      if (memTables < 0) {
        return false;
      }
      at += ENTRY_SIZE_BYTES * entries + COUNT_BYTES + MEMTABLE_ID_BYTES * memTables;
    }
    if (at == end || format == Magic.V2) {
      return at == end;
    }
    return WriterProgress.MERGED.fills(file, at, end, entries)
        || WriterProgress.DRAFT.fills(file, at, end, entries);
  }

  /** The count at a place, or -1 if it does not lie before the end. */
  private static int count(OpenFile file, long at, long end) throws IOException {
    return at + COUNT_BYTES > end ? -1 : Bytes.int32(FileBytes.exactly(file, at, COUNT_BYTES), 0);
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

  Set<Long> memTableIds() throws IOException {
    if (entries == 0) {
      return Set.of();
    }
    long at = marker + END_MARKER.length + HEAD_BYTES + (long) ENTRY_SIZE_BYTES * entries;
    int count = Bytes.int32(FileBytes.exactly(file, at, COUNT_BYTES), 0);
    if (count < 0 || count > MAX_MEMTABLES) {
      throw new CorruptWalException(
          "the footer counts %s memtables, and the limit is %s".formatted(count, MAX_MEMTABLES));
    }
    Bytes ids = new Bytes(FileBytes.exactly(file, at + COUNT_BYTES, MEMTABLE_ID_BYTES * count), 0);
    return Stream.generate(ids::i64).limit(count).collect(Collectors.toUnmodifiableSet());
  }

  /** Where the footer's sizes put an entry in the stream. Fast for rising entry numbers. */
  long start(long entry) throws IOException {
    if (entry < summed) {
      summed = 0;
      sum = 0;
    }
    for (; summed < entry; summed++) {
      if (summed < pageFrom || summed >= pageFrom + page.length / ENTRY_SIZE_BYTES) {
        long at = marker + END_MARKER.length + HEAD_BYTES + (long) ENTRY_SIZE_BYTES * summed;
        page =
            FileBytes.exactly(
                file, at, ENTRY_SIZE_BYTES * Math.min(PAGE_ENTRIES, entries - summed));
        pageFrom = summed;
      }
      sum += Integer.toUnsignedLong(Bytes.int32(page, ENTRY_SIZE_BYTES * (summed - pageFrom)));
    }
    return sum;
  }
}
