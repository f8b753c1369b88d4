package io.iotdbwal.format;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the end of an entry, which has no length field, and checks every length and code on the
 * way. The decoders rely on these checks.
 */
final class EntryScanner {
  private static final long UNREAD = Long.MAX_VALUE;

  private final EntryStream in;
  private final Fields fields;
  private final SnapshotScanner snapshots;
  private final TableRowSchemas tableSchemas;
  private final TableDeleteScanner tableDeletes;
  private final EntryMemory memory = new EntryMemory();

  /** The entry's wrong column counts. Its copy gets the right ones, for the decoder. */
  private final List<Recount> recounts = new ArrayList<>();

  private record Recount(int offset, int columns) {}

  private long start;
  private int maxBytes;
  private int lastType;
  private long lastIndexField = UNREAD;

  EntryScanner(EntryStream in) {
    this.in = in;
    this.fields = new Fields(in);
    this.snapshots = new SnapshotScanner(in, fields);
    this.tableSchemas = new TableRowSchemas(in, fields);
    this.tableDeletes = new TableDeleteScanner(in, fields, memory);
  }

  /** Reads the entry at the stream's mark, keeping its body if it is a change within the limit. */
  Entry scan(int limit) throws IOException {
    start = in.offset();
    maxBytes = limit;
    recounts.clear();
    memory.beginEntry();
    tableSchemas.beginEntry();
    forgetHeader();
    lastType = in.i8();
    if (!EntryCodes.isKnown(lastType)) {
      throw new CorruptWalException("unknown entry type " + lastType);
    }
    long memTableId = in.i64();
    if (EntryCodes.isSnapshot(lastType)) {
      snapshots.scan(lastType == EntryCodes.SNAPSHOT_OF_IOTDB_2);
      return new Entry(
          EntryType.SNAPSHOT, false, memTableId, Entry.NO_INDEX, in.offset() - start, null);
    }
    int node = in.i16();
    EntryType type = EntryCodes.typeOf(lastType, node);
    if (type == null) {
      throw new CorruptWalException("unknown node type " + node + " in entry type " + lastType);
    }
    lastIndexField = in.i64();
    boolean table = EntryCodes.isTableNode(node);
    switch (type) {
      case ROW -> row(table, true);
      case ROWS -> rows(table);
      case TABLET -> tablet(table);
      case TREE_DELETE -> treeDelete();
      case TABLE_DELETE -> tableDelete();
      case SEPARATOR, SNAPSHOT -> {}
    }
    long size = in.offset() - start;
    byte[] bytes = type.isChange() && size <= maxBytes ? body((int) size) : null;
    return new Entry(type, table, memTableId, lastIndexField, size, bytes);
  }

  void forgetHeader() {
    lastType = 0;
    lastIndexField = UNREAD;
  }

  /** Whether the last scan got past a valid header. */
  boolean hasHeader() {
    return lastIndexField != UNREAD;
  }

  /** Whether what was read of the last entry shows that the request with this index has ended. */
  boolean headerEnds(long searchIndex) {
    return lastType == EntryCodes.SEPARATOR
        || (lastIndexField != UNREAD && Entry.searchIndex(lastIndexField) != searchIndex);
  }

  private byte[] body(int size) throws IOException {
    byte[] bytes = memory.allocate(size);
    in.copyEntry(bytes);
    recounts.forEach(each -> ByteBuffer.wrap(bytes).putInt(each.offset(), each.columns()));
    return bytes;
  }

  private void rows(boolean table) throws IOException {
    for (int rows = fields.count("a row count"); rows > 0; rows--) {
      row(table, rows == 1);
    }
  }

  private void row(boolean table, boolean last) throws IOException {
    in.skip(Grammar.TIME_BYTES);
    int targetBytes = fields.name();
    int columns =
        table ? tableSchemas(last ? TableRowSchemas.LAST_ROW : targetBytes) : fields.schemas();
    for (int i = 0; i < columns; i++) {
      byte tag = in.i8();
      if (tag == Grammar.NULL_TAG_BEFORE_TYPE) {
        in.skip(Grammar.TYPE_CODE_BYTES);
      } else if (tag != Grammar.NULL_TAG) {
        fields.values(TypeCodes.of(tag), 1, 0);
      }
    }
    insertEnd(table, columns);
    memory.addChange(columns, targetBytes);
  }

  private int tableSchemas(int nextTableBytes) throws IOException {
    long offset = in.offset() - start;
    int stated = fields.count("a column count");
    int columns = tableSchemas.pass(stated, nextTableBytes);
    if (columns != stated && offset < maxBytes) {
      recounts.add(new Recount((int) offset, columns));
    }
    return columns;
  }

  private void tablet(boolean table) throws IOException {
    fields.name();
    int columns = fields.schemas();
    int rows = fields.count("a row count");
    in.skip((long) Grammar.TIME_BYTES * rows);
    if (fields.bool("the bitmaps flag")) {
      for (int i = 0; i < columns; i++) {
        if (fields.bool("a bitmap's flag")) {
          in.skip(Grammar.bitmapBytes(rows));
        }
      }
    }
    long offsets = 0;
    for (int i = 0; i < columns; i++) {
      fields.values(fields.type(i), rows, 0);
      offsets += fields.type(i).variableWidth() ? rows : 0;
    }
    insertEnd(table, columns);
    memory.addChange(columns, Integer.BYTES * offsets);
  }

  private void insertEnd(boolean table, int columns) throws IOException {
    fields.bool("the aligned flag");
    for (int i = 0; table && i < columns; i++) {
      TypeCodes.category(in.i8());
    }
  }

  private void treeDelete() throws IOException {
    for (int paths = fields.count("a path count"); paths > 0; paths--) {
      memory.addChange(0, fields.name());
    }
    in.skip(Grammar.TIME_RANGE_BYTES);
  }

  private void tableDelete() throws IOException {
    for (int items = fields.varCount("a deletion count"); items > 0; items--) {
      tableDeletes.item();
    }
  }
}
