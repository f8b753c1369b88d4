package io.iotdbwal.format;

/** Adds up what an entry will take once it is decoded, and loads none that the heap cannot hold. */
final class EntryMemory {
  /** Entries that need less are allocated like any other object. */
  private static final long SMALL_BYTES = 4 << 20;

  /** For the buffers that load an entry, and the first records that are made of it. */
  private static final long WORKING_BYTES = 8 << 20;

  /** An insert or a delete, with its target's String and its array of offsets, all empty. */
  private static final int CHANGE_BYTES = 140;

  /** A column, with its name, its field in a record's schema and its place in the caches. */
  private static final int COLUMN_BYTES = 450;

  private long decodedBytes;
  private int mostColumns;

  void beginEntry() {
    decodedBytes = 0;
    mostColumns = 0;
  }

  /** Counts an insert or an alternative of a delete, with the bytes that it copies out. */
  void addChange(int columns, long copiedBytes) {
    decodedBytes += CHANGE_BYTES + (long) Integer.BYTES * columns + copiedBytes;
    mostColumns = Math.max(mostColumns, columns);
  }

  /**
   * An array for the entry.
   *
   * @throws UnsupportedWalException if the heap has no room for the entry and its changes. A larger
   *     heap would lose nothing, so only the operator may choose to skip it
   */
  byte[] allocate(int size) {
    long decoded = decodedBytes + (long) COLUMN_BYTES * mostColumns;
    if (size + decoded < SMALL_BYTES) {
      return new byte[size];
    }
    byte[] array = Heap.allocate(size, decoded + WORKING_BYTES);
    if (array == null) {
      throw new UnsupportedWalException(
          "an entry of %s bytes %s, or set wal.entry.max.bytes below that size to make it a gap"
              .formatted(size, Heap.shortage(size + decoded + WORKING_BYTES)));
    }
    return array;
  }
}
