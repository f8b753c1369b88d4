package io.iotdbwal.format;

/** What an entry holds. */
public enum EntryType {
  ROW,
  ROWS,
  TABLET,
  TREE_DELETE,
  TABLE_DELETE,
  /** Ends a request that succeeded. */
  SEPARATOR,
  /** A memtable's copy of data that was logged before. */
  SNAPSHOT;

  public boolean isChange() {
    return this != SEPARATOR && this != SNAPSHOT;
  }

  public boolean isDelete() {
    return this == TREE_DELETE || this == TABLE_DELETE;
  }
}
