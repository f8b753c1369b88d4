package io.iotdbwal.resync;

/**
 * Tells the files that can hold rows which were published since the initial snapshot fell due.
 *
 * @param at when it fell due, in milliseconds since 1970
 * @param index the lowest search index of an insert that was published since. After a backlog, that
 *     insert's file can be older than {@code at}
 */
record SnapshotStart(long at, long index) {
  static final SnapshotStart NONE = new SnapshotStart(Long.MAX_VALUE, Long.MAX_VALUE);

  static SnapshotStart dueAt(long wallMillis) {
    return new SnapshotStart(wallMillis, Long.MAX_VALUE);
  }

  boolean precedes(DataFile file) {
    return file.sealedAt() >= at || file.searchIndex() >= index;
  }
}
