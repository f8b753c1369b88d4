package io.iotdbwal.resync;

/**
 * What {@link LogAtBoot} has found, as the slot keeps it. Times are in milliseconds since 1970.
 *
 * @param bootAt the start of IoTDB that the index is for
 * @param missedAt when a look last failed. The files that show an earlier start may be gone since
 */
record BootIndex(int version, long bootAt, long index, long missedAt) {
  static final BootIndex NONE = new BootIndex(StateStore.VERSION, 0, -1, 0);

  /** With what the WAL files show of a start, unless a look at that start may have failed. */
  BootIndex found(long start, long shown) {
    return new BootIndex(version, start, start <= missedAt ? -1 : shown, missedAt);
  }

  BootIndex missed(long now) {
    return new BootIndex(version, bootAt, index, now);
  }
}
