package io.iotdbwal.resync;

/**
 * Tells the files that can hold rows which were published since the initial snapshot fell due.
 *
 * @param at when it fell due, in milliseconds since 1970
 * @param index the lowest search index of an insert that was published since. After a backlog, that
 *     insert's file can be older than {@code at}
 * @param again whether the snapshot has started again with no stored offset, and the stored
 *     inventory is still that of the earlier try, which may have sent rows of any file
 */
record SnapshotStart(long at, long index, boolean again) {
  static final SnapshotStart NONE = new SnapshotStart(Long.MAX_VALUE, Long.MAX_VALUE, false);

  static SnapshotStart dueAt(long wallMillis) {
    return new SnapshotStart(wallMillis, Long.MAX_VALUE, false);
  }

  SnapshotStart withAgain(boolean now) {
    return new SnapshotStart(at, index, now);
  }

  boolean precedes(DataFile file) {
    return file.sealedAt() >= at || file.searchIndex() >= index;
  }
}
