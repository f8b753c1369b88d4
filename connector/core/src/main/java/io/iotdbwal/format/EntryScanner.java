package io.iotdbwal.format;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Finds the end of an entry, which has no length field, and checks every length and code on the
 * way. The decoders rely on these checks.
 */
final class EntryScanner {
  static final byte END_MARKER = (byte) 0x82;
  static final int NULL_TAG = -2;
  static final int TYPED_NULL_TAG = -3;

  private static final int SNAPSHOT_1 = 3;
  private static final int SEPARATOR = 9;
  private static final int SNAPSHOT_2 = 10;
  private static final int FIRST_TABLE_NODE = 2000;
  private static final int MAX_NESTING = 32;
  private static final long UNREAD = Long.MAX_VALUE;

  private final EntryStream in;
  private final Fields fields;
  private final SnapshotScanner snapshots;

  private int lastType;
  private long lastIndexField = UNREAD;

  EntryScanner(EntryStream in) {
    this.in = in;
    this.fields = new Fields(in);
    this.snapshots = new SnapshotScanner(in, fields);
  }

  static boolean startsLikeEntry(byte[] head) {
    return head.length > 10 && typeOf(head[0], head[9] << 8 | (head[10] & 0xff)) != null;
  }

  /** Reads the entry at the stream's mark, keeping its body if it is a change within the limit. */
  Entry scan(int maxBytes) throws IOException {
    long start = in.offset();
    forgetHeader();
    lastType = in.i8();
    if (lastType < SNAPSHOT_1 || lastType > 11 || lastType == 7) {
      throw new CorruptWalException("unknown entry type " + lastType);
    }
    long memTableId = in.i64();
    if (lastType == SNAPSHOT_1 || lastType == SNAPSHOT_2) {
      snapshots.scan(lastType == SNAPSHOT_2);
      return new Entry(
          EntryType.SNAPSHOT, false, memTableId, Entry.NO_INDEX, in.offset() - start, null);
    }
    int node = in.i16();
    EntryType type = typeOf(lastType, node);
    if (type == null) {
      throw new CorruptWalException("unknown node type " + node + " in entry type " + lastType);
    }
    lastIndexField = in.i64();
    boolean table = node >= FIRST_TABLE_NODE;
    switch (type) {
      case ROW -> row(table);
      case ROWS -> rows(table);
      case TABLET -> tablet(table);
      case TREE_DELETE -> treeDelete();
      case TABLE_DELETE -> tableDelete();
      case SEPARATOR, SNAPSHOT -> {}
    }
    long size = in.offset() - start;
    byte[] bytes = type.isChange() && size <= maxBytes ? in.copyEntry() : null;
    return new Entry(type, table, memTableId, lastIndexField, size, bytes);
  }

  void forgetHeader() {
    lastType = 0;
    lastIndexField = UNREAD;
  }

  /** Whether what was read of the last entry shows that the request with this index has ended. */
  boolean headerEnds(long searchIndex) {
    return lastType == SEPARATOR
        || (lastIndexField != UNREAD && Entry.searchIndex(lastIndexField) != searchIndex);
  }

  private static @Nullable EntryType typeOf(int type, int node) {
    return switch (type) {
      case 4 -> node == 14 || node == 2001 ? EntryType.ROW : null;
      case 5 -> node == 13 || node == 2000 ? EntryType.TABLET : null;
      case 6 -> node == 44 ? EntryType.TREE_DELETE : null;
      case 8 -> node == 15 || node == 2002 ? EntryType.ROWS : null;
      case SEPARATOR -> node == 97 ? EntryType.SEPARATOR : null;
      case 11 -> node == 2003 ? EntryType.TABLE_DELETE : null;
      default -> null;
    };
  }

  private void rows(boolean table) throws IOException {
    for (int rows = fields.count("a row count"); rows > 0; rows--) {
      row(table);
    }
  }

  private void row(boolean table) throws IOException {
    in.skip(Long.BYTES);
    fields.name();
    int columns = fields.schemas();
    for (int i = 0; i < columns; i++) {
      byte tag = in.i8();
      if (tag == TYPED_NULL_TAG) {
        in.skip(1);
      } else if (tag != NULL_TAG) {
        fields.values(TypeCodes.of(tag), 1, 0);
      }
    }
    insertEnd(table, columns);
  }

  private void tablet(boolean table) throws IOException {
    fields.name();
    int columns = fields.schemas();
    int rows = fields.count("a row count");
    in.skip((long) Long.BYTES * rows);
    if (fields.bool("the bitmaps flag")) {
      for (int i = 0; i < columns; i++) {
        if (fields.bool("a bitmap's flag")) {
          in.skip(rows / 8 + 1);
        }
      }
    }
    for (int i = 0; i < columns; i++) {
      fields.values(fields.type(i), rows, 0);
    }
    insertEnd(table, columns);
  }

  private void insertEnd(boolean table, int columns) throws IOException {
    fields.bool("the aligned flag");
    for (int i = 0; table && i < columns; i++) {
      byte category = in.i8();
      if (category < 0 || category > 3) {
        throw new CorruptWalException("unknown column category " + category);
      }
    }
  }

  private void treeDelete() throws IOException {
    for (int paths = fields.count("a path count"); paths > 0; paths--) {
      fields.name();
    }
    in.skip(2L * Long.BYTES);
  }

  private void tableDelete() throws IOException {
    for (int items = fields.varCount("a deletion count"); items > 0; items--) {
      byte kind = in.i8();
      if (kind != 0) {
        throw new CorruptWalException("unknown kind of table deletion " + kind);
      }
      in.skip(2L * Long.BYTES);
      fields.varName();
      predicate(0);
      for (int columns = fields.varCount("a column count"); columns > 0; columns--) {
        fields.varName();
      }
    }
  }

  private void predicate(int depth) throws IOException {
    if (depth > MAX_NESTING) {
      throw new CorruptWalException("predicates are nested more than " + MAX_NESTING + " deep");
    }
    byte kind = in.i8();
    switch (kind) {
      case DeleteDecoder.EVERY_DEVICE -> {}
      case DeleteDecoder.DEVICE -> fields.deviceId();
      case DeleteDecoder.SEGMENT_EQUALS -> {
        fields.nullableVarString();
        fields.varCount("a segment number");
      }
      case DeleteDecoder.ALL_OF -> {
        for (int i = fields.varCount("a predicate count"); i > 0; i--) {
          predicate(depth + 1);
        }
      }
      case DeleteDecoder.ANY_DEVICE_OF -> {
        for (int i = fields.varCount("a device count"); i > 0; i--) {
          fields.deviceId();
        }
      }
      case DeleteDecoder.SEGMENT_NOT_NULL -> fields.varCount("a segment number");
      default -> throw new CorruptWalException("unknown predicate " + kind);
    }
  }
}
