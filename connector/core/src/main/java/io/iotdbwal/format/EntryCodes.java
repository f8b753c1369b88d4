package io.iotdbwal.format;

import org.jspecify.annotations.Nullable;

/** The two codes in an entry's header: its entry type, and the type of its plan node. */
final class EntryCodes {
  // Entry types. A snapshot has no node type.
  static final int SNAPSHOT_OF_IOTDB_1 = 3;
  static final int ROW = 4;
  static final int TABLET = 5;
  static final int TREE_DELETE = 6;
  static final int ROWS = 8;
  static final int SEPARATOR = 9;
  static final int SNAPSHOT_OF_IOTDB_2 = 10;
  static final int TABLE_DELETE = 11;

  /** In place of an entry type, after a sealed file's last entry. */
  static final byte END_MARKER = (byte) 0x82;

  private static final int TREE_TABLET_NODE = 13;
  private static final int TREE_ROW_NODE = 14;
  private static final int TREE_ROWS_NODE = 15;
  private static final int TREE_DELETE_NODE = 44;
  private static final int SEPARATOR_NODE = 97;
  private static final int TABLE_TABLET_NODE = 2000;
  private static final int TABLE_ROW_NODE = 2001;
  private static final int TABLE_ROWS_NODE = 2002;
  private static final int TABLE_DELETE_NODE = 2003;

  private EntryCodes() {}

  static boolean isSnapshot(int type) {
    return type == SNAPSHOT_OF_IOTDB_1 || type == SNAPSHOT_OF_IOTDB_2;
  }

  static boolean isKnown(int type) {
    return switch (type) {
      case ROW, ROWS, TABLET, TREE_DELETE, TABLE_DELETE, SEPARATOR -> true;
      default -> isSnapshot(type);
    };
  }

  static boolean isTableNode(int node) {
    return node >= TABLE_TABLET_NODE;
  }

  /** What an entry with these codes holds, or null if they do not go together. */
  static @Nullable EntryType typeOf(int type, int node) {
    return switch (node) {
      case TREE_ROW_NODE, TABLE_ROW_NODE -> type == ROW ? EntryType.ROW : null;
      case TREE_ROWS_NODE, TABLE_ROWS_NODE -> type == ROWS ? EntryType.ROWS : null;
      case TREE_TABLET_NODE, TABLE_TABLET_NODE -> type == TABLET ? EntryType.TABLET : null;
      case TREE_DELETE_NODE -> type == TREE_DELETE ? EntryType.TREE_DELETE : null;
      case TABLE_DELETE_NODE -> type == TABLE_DELETE ? EntryType.TABLE_DELETE : null;
      case SEPARATOR_NODE -> type == SEPARATOR ? EntryType.SEPARATOR : null;
      default -> null;
    };
  }
}
