package io.iotdbwal.format;

import io.iotdbwal.format.Segments.Segment;
import io.iotdbwal.io.OpenFile;
import java.io.IOException;

/**
 * The payloads of a file's segments, decompressed and joined, seen through a window.
 *
 * <p>The window keeps the entry being read, so that an entry that is not whole yet is not read from
 * the file twice. A larger entry is passed over unread, and fetched only once its size is known.
 */
final class EntryStream {
  /** The largest entry that the window keeps whole. */
  private static final int MAX_KEPT = 8 << 20;

  private static final int PLAIN_CHUNK = 256 * 1024;

  private final Segments segments;
  private final Buffers buffers;

  private byte[] window = Buffers.EMPTY;
  private int at;
  private int end;

  /** The stream offset of the window's first byte. */
  private long base;

  /** The stream offset from which the window tries to keep bytes. */
  private long mark;

  /** The file position of the first byte not yet loaded into the window. */
  private long filePosition;

  /** The bytes of the current plain segment that are not loaded yet. */
  private int plainLeft;

  private int lastSegmentLength;
  private long undecodableUntil;

  EntryStream(Segments segments, Buffers buffers) {
    this.segments = segments;
    this.buffers = buffers;
    this.filePosition = segments.start();
  }

  /** The first bytes of a file that has no segments. An offset is then a place in the file. */
  static EntryStream unframed(OpenFile file, long size) {
    return new EntryStream(Segments.unframed(file, size), new Buffers());
  }

  long offset() {
    return base + at;
  }

  long filePosition() {
    return filePosition;
  }

  /** Bytes in memory from an offset on. */
  long bufferedFrom(long offset) {
    return offset < base ? 0 : Math.max(0, base + end - offset);
  }

  /** Whether the file has no byte at or after an offset. */
  boolean endsAt(long offset) {
    return offset == base + end && filePosition >= segments.limit();
  }

  /** Whether the file has its footer, so that no more bytes will come. */
  boolean sealed() {
    return segments.sealed();
  }

  /** Whether the next byte is a segment of its own, as the end marker is. */
  boolean atOneByteSegment() {
    return lastSegmentLength == 1 && at == end - 1;
  }

  /** The end of the last segment that could not be decompressed. */
  long undecodableUntil() {
    return undecodableUntil;
  }

  /** Moves to the start of an entry. Repairs any state that an exception left. */
  void begin(long offset) throws IOException {
    mark = offset;
    seek(offset);
  }

  /** Moves within the entry, as {@link #begin} does. */
  void seek(long offset) throws IOException {
    if (offset < base) {
      base = 0;
      at = end = plainLeft = 0;
      filePosition = segments.start();
    }
    if (offset <= base + end) {
      at = (int) (offset - base);
    } else {
      hopTo(offset);
    }
  }

  boolean hasMore() throws IOException {
    return at < end || load();
  }

  byte peek() throws IOException {
    need(1);
    return window[at];
  }

  int peekI32() throws IOException {
    need(Integer.BYTES);
    return Bytes.int32(window, at);
  }

  byte i8() throws IOException {
    need(1);
    return window[at++];
  }

  int i16() throws IOException {
    return i8() << Byte.SIZE | Byte.toUnsignedInt(i8());
  }

  int i32() throws IOException {
    need(Integer.BYTES);
    at += Integer.BYTES;
    return Bytes.int32(window, at - Integer.BYTES);
  }

  long i64() throws IOException {
    need(Long.BYTES);
    at += Long.BYTES;
    return Bytes.int64(window, at - Long.BYTES);
  }

  void skip(long length) throws IOException {
    if (length <= end - at) {
      at += (int) length;
    } else if (offset() + length - mark > MAX_KEPT) {
      hopTo(offset() + length);
    } else {
      need((int) length);
      at += (int) length;
    }
  }

  /** Fills an array of their size with the bytes from the mark to here. */
  void copyEntry(byte[] copy) throws IOException {
    if (mark >= base) {
      System.arraycopy(window, (int) (mark - base), copy, 0, copy.length);
      return;
    }
    begin(mark);
    for (int done = 0; done < copy.length; ) {
      mark = offset();
      need(1);
      int count = Math.min(copy.length - done, end - at);
      System.arraycopy(window, at, copy, done, count);
      at += count;
      done += count;
    }
  }

  /** A copy of the bytes from the mark to here, whose number the caller has limited. */
  Bytes entry() throws IOException {
    byte[] copy = new byte[(int) (offset() - mark)];
    copyEntry(copy);
    return new Bytes(copy, 0);
  }

  /** Recycles the window's array, keeping a copy of the bytes from an offset on. */
  void shrink(long offset) {
    int from = end - (int) bufferedFrom(offset);
    if (end - from < window.length) {
      moveTo(from == end ? Buffers.EMPTY : new byte[end - from], from);
    }
  }

  private void need(int length) throws IOException {
    while (end - at < length) {
      if (!load()) {
        throw new IncompleteEntry();
      }
    }
  }

  /** Drops the window and moves ahead, reading only the segment that holds the target. */
  private void hopTo(long target) throws IOException {
    base += end;
    at = end = 0;
    while (base < target) {
      if (plainLeft > 0) {
        int step = (int) Math.min(plainLeft, target - base);
        plainLeft -= step;
        filePosition += step;
        base += step;
        continue;
      }
      Segment segment = segments.at(filePosition);
      if (segment == null) {
        throw new IncompleteEntry();
      } else if (!segment.compressed()) {
        enter(segment);
      } else if (!segment.cut() && base + segment.original() <= target) {
        base += segment.original();
        filePosition = segment.end();
      } else if (inflate(segment) && target <= base + end) {
        at = (int) (target - base);
        return;
      } else {
        throw new IncompleteEntry();
      }
    }
  }

  private boolean load() throws IOException {
    if (plainLeft == 0) {
      Segment segment = segments.at(filePosition);
      if (segment == null) {
        return false;
      }
      if (segment.compressed()) {
        return inflate(segment);
      }
      enter(segment);
    }
    int length = Math.min(plainLeft, PLAIN_CHUNK);
    makeRoom(length);
    if (!segments.read(filePosition, window, end, length)) {
      return false;
    }
    end += length;
    plainLeft -= length;
    filePosition += length;
    return true;
  }

  private void enter(Segment plain) {
    filePosition = plain.payload();
    plainLeft = lastSegmentLength = plain.stored();
  }

  private boolean inflate(Segment segment) throws IOException {
    byte[] block = buffers.scratch(segment.stored());
    if (!segments.read(segment.payload(), block, 0, segment.stored())) {
      return false;
    }
    int length = segment.original();
    try {
      Lz4.checkLength(block, segment.stored(), length);
      makeRoom(length);
      if (segment.cut()) {
        length = Lz4Sequences.decompressCut(block, segment.stored(), window, end, length);
      } else {
        Lz4.decompress(block, segment.stored(), window, end, length);
      }
    } catch (CorruptWalException e) {
      undecodableUntil = base + end + segment.original();
      throw new CorruptWalException(e.getMessage() + " at byte " + segment.payload(), e);
    }
    end += length;
    lastSegmentLength = 0;
    filePosition = segment.end();
    return true;
  }

  private void makeRoom(int length) {
    // While hopping to an entry, the mark lies ahead of the window.
    boolean keepsEntry = mark >= base && mark <= offset() && base + end - mark <= MAX_KEPT;
    int from = keepsEntry ? (int) (mark - base) : at;
    int kept = end - from;
    if (kept + length > window.length) {
      moveTo(buffers.take(kept + Math.max(length, kept)), from);
    } else if (kept == 0 || length > window.length - end) {
      moveTo(window, from);
    }
  }

  private void moveTo(byte[] array, int from) {
    System.arraycopy(window, from, array, 0, end - from);
    if (array != window) {
      buffers.recycle(window);
      window = array;
    }
    base += from;
    end -= from;
    at = Math.max(0, at - from);
  }
}
