package io.iotdbwal.format;

import io.iotdbwal.io.OpenFile;
import java.io.EOFException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The segments of one file: their headers, and their bytes as stored. */
final class Segments {
  // A header begins with one of these, and the stored length. LZ4 adds the original length.
  static final byte PLAIN = 0;
  private static final byte LZ4 = 7;

  private static final int STORED_LENGTH_OFFSET = Byte.BYTES;
  private static final int PLAIN_HEADER = STORED_LENGTH_OFFSET + Integer.BYTES;
  private static final int LZ4_HEADER = PLAIN_HEADER + Integer.BYTES;

  /** No LZ4 block grows by more than this when decompressed. */
  private static final long MAX_LZ4_RATIO = 255;

  /** Nor does compressing add more than one byte in that many, and these. */
  private static final int MAX_LZ4_FRAMING = 16;

  /** Leaves room for the start of an entry in the same array. */
  private static final int MAX_ORIGINAL = 1 << 30;

  private final FileBytes bytes;
  private final boolean framed;
  private final byte[] header = new byte[LZ4_HEADER];
  private long limit;
  private boolean sealed;
  private boolean salvage;

  /**
   * One segment.
   *
   * @param payload its place in the file
   * @param cut whether it is the start of an LZ4 block, so that {@code original} is only a bound
   */
  record Segment(boolean compressed, long payload, int stored, int original, boolean cut) {
    long end() {
      return payload + stored;
    }
  }

  Segments(OpenFile file) {
    this(file, true);
  }

  private Segments(OpenFile file, boolean framed) {
    this.bytes = new FileBytes(file);
    this.framed = framed;
  }

  /** The first bytes of a file that has no magic and no headers, as if they were plain segments. */
  static Segments unframed(OpenFile file, long size) {
    Segments segments = new Segments(file, false);
    segments.endAt(size, false);
    return segments;
  }

  /** Where the first segment starts. */
  long start() {
    return framed ? Magic.LENGTH : 0;
  }

  /** Sets where the segments end: at the end marker if the file is sealed, else at its size. */
  void endAt(long newLimit, boolean nowSealed) {
    limit = newLimit;
    sealed = nowSealed;
    bytes.forget();
  }

  long limit() {
    return limit;
  }

  boolean sealed() {
    return sealed;
  }

  /** From now on, what is left of a torn segment counts as a segment. */
  void salvage() {
    salvage = true;
  }

  /** The segment at a place, or null if it is not whole yet. */
  @Nullable Segment at(long position) throws IOException {
    if (position >= limit) {
      return null;
    }
    if (!framed) {
      int rest = (int) Math.min(limit - position, MAX_ORIGINAL);
      return new Segment(false, position, rest, rest, false);
    }
    if (position + PLAIN_HEADER > limit || !read(position, header, 0, PLAIN_HEADER)) {
      return torn(position);
    }
    int stored = Bytes.int32(header, STORED_LENGTH_OFFSET);
    if (header[0] != PLAIN && header[0] != LZ4) {
      throw corrupt(position, "unknown compression " + header[0]);
    }
    if (stored <= 0) {
      throw corrupt(position, "a length of " + stored);
    }
    long payload = position + (header[0] == PLAIN ? PLAIN_HEADER : LZ4_HEADER);
    int length = salvage && !sealed ? (int) Math.min(stored, limit - payload) : stored;
    if (length <= 0 || payload + length > limit) {
      return torn(position);
    }
    if (header[0] == PLAIN) {
      return new Segment(false, payload, length, length, false);
    }
    if (!read(position + PLAIN_HEADER, header, PLAIN_HEADER, Integer.BYTES)) {
      return torn(position);
    }
    int original = Bytes.int32(header, PLAIN_HEADER);
    if (original <= 0 || original > Math.min(MAX_ORIGINAL, stored * MAX_LZ4_RATIO)) {
      throw corrupt(position, "an original length of " + original);
    }
    if (stored > original + original / MAX_LZ4_RATIO + MAX_LZ4_FRAMING) {
      throw corrupt(position, "a length of %s for %s bytes".formatted(stored, original));
    }
    boolean cut = length < stored;
    long bound = Math.min(Lz4.USUAL_MAX, length * MAX_LZ4_RATIO);
    return new Segment(
        true, payload, length, cut ? (int) Math.min(original, bound) : original, cut);
  }

  boolean read(long position, byte[] into, int offset, int length) throws IOException {
    return bytes.read(position, into, offset, length, limit);
  }

  /** The length of the entry stream, from the headers alone. */
  long streamLength() throws IOException {
    long length = 0;
    for (Segment each = at(start()); each != null; each = at(each.end())) {
      length += each.original();
    }
    return length;
  }

  private @Nullable Segment torn(long position) throws IOException {
    bytes.forget();
    if (!sealed) {
      return null;
    }
    // Either the header is wrong, or the file was cut since its footer was read.
    if (!read(limit - 1, header, 0, 1) || !read(position, header, 0, 1)) {
      throw new EOFException("the file ends in the segment at byte " + position);
    }
    throw corrupt(position, "a length that passes the end marker");
  }

  private static CorruptWalException corrupt(long position, String what) {
    return new CorruptWalException("the segment at byte " + position + " has " + what);
  }
}
