package io.iotdbwal.format;

import io.iotdbwal.io.OpenFile;
import java.io.EOFException;
import java.io.IOException;

/** Positional reads with a little read-ahead: a server in SYNC mode writes tiny segments. */
final class FileBytes {
  private static final int READ_AHEAD = 16 * 1024;

  private final OpenFile file;
  private byte[] ahead = Buffers.EMPTY;
  private long aheadFrom;
  private int aheadLength;

  FileBytes(OpenFile file) {
    this.file = file;
  }

  /** Fills a range, reading ahead no further than {@code limit}. False if the file ends first. */
  boolean read(long position, byte[] into, int offset, int length, long limit) throws IOException {
    int done = copyAhead(position, into, offset, length);
    if (done == length) {
      return true;
    }
    long from = position + done;
    if (length - done >= READ_AHEAD) {
      return fill(file, from, into, offset + done, length - done) == length - done;
    }
    if (ahead.length == 0) {
      ahead = new byte[READ_AHEAD];
    }
    aheadLength = 0;
    aheadLength = fill(file, from, ahead, 0, (int) Math.max(0, Math.min(READ_AHEAD, limit - from)));
    aheadFrom = from;
    return done + copyAhead(from, into, offset + done, length - done) == length;
  }

  /** Drops the read-ahead, since crash repair can put new bytes where a torn segment was. */
  void forget() {
    aheadLength = 0;
  }

  /** Exactly this range, with no read-ahead. */
  static byte[] exactly(OpenFile file, long position, int length) throws IOException {
    byte[] bytes = new byte[length];
    if (fill(file, position, bytes, 0, length) < length) {
      throw new EOFException("the file ends before byte " + (position + length));
    }
    return bytes;
  }

  private int copyAhead(long position, byte[] into, int offset, int length) {
    if (position < aheadFrom || position >= aheadFrom + aheadLength) {
      return 0;
    }
    int count = (int) Math.min(length, aheadFrom + aheadLength - position);
    System.arraycopy(ahead, (int) (position - aheadFrom), into, offset, count);
    return count;
  }

  private static int fill(OpenFile file, long position, byte[] into, int offset, int length)
      throws IOException {
    int done = 0;
    while (done < length) {
      int count = file.read(position + done, into, offset + done, length - done);
      if (count <= 0) {
        break;
      }
      done += count;
    }
    return done;
  }
}
