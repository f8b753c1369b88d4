package io.iotdbwal.format;

/**
 * The large arrays of one thread. A segment can have 11 MB, so readers that take turns share these
 * instead of each keeping its own.
 */
public final class Buffers {
  static final byte[] EMPTY = new byte[0];

  /** Larger arrays come from unusual entries, and are not worth keeping. */
  private static final int MAX_KEPT = 32 << 20;

  /** Segments differ slightly in size, so an array gets this fraction more than was asked for. */
  private static final int SLACK_DIVISOR = 8;

  private byte[] spare = EMPTY;
  private byte[] scratch = EMPTY;

  /** An array of at least this size, which is the caller's until it is recycled. */
  byte[] take(int size) {
    if (spare.length < size) {
      return allocate(size);
    }
    byte[] taken = spare;
    spare = EMPTY;
    return taken;
  }

  void recycle(byte[] array) {
    if (array.length > spare.length && array.length <= MAX_KEPT) {
      spare = array;
    }
  }

  /** An array of at least this size, valid until the next call. */
  byte[] scratch(int size) {
    if (size > MAX_KEPT) {
      return allocate(size);
    }
    if (scratch.length < size) {
      scratch = allocate(size);
    }
    return scratch;
  }

  private static byte[] allocate(int size) {
    byte[] array = Heap.allocate(size > MAX_KEPT ? size : size + size / SLACK_DIVISOR, 0);
    if (array == null) {
      throw new UnsupportedWalException("a segment " + Heap.shortage(size));
    }
    return array;
  }
}
