package io.iotdbwal.format;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.Column;
import io.iotdbwal.change.Columns;
import io.iotdbwal.change.DataType;
import io.iotdbwal.change.Insert;
import io.iotdbwal.format.ColumnsCache.Schemas;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Turns checked entries into changes. Keeps a cache, so each thread needs its own. */
public final class EntryDecoder {
  private final ColumnsCache cache = new ColumnsCache();

  /** The changes of an entry that {@link Entry#hasBody has its body}, in the order logged. */
  public List<Change> decode(Entry entry) {
    Bytes in = entry.body();
    try {
      return switch (entry.type()) {
        case ROW -> List.of(row(in, entry.table()));
        case ROWS -> rows(in, entry.table());
        case TABLET -> List.of(tablet(in, entry.table()));
        case TREE_DELETE -> DeleteDecoder.tree(in);
        case TABLE_DELETE -> DeleteDecoder.table(in);
        case SEPARATOR, SNAPSHOT -> List.of();
      };
    } catch (CorruptWalException e) {
      throw new IllegalStateException("The scanner passed an entry that cannot be decoded", e);
    }
  }

  private List<Change> rows(Bytes in, boolean table) throws CorruptWalException {
    int count = in.i32();
    List<Change> rows = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      rows.add(row(in, table));
    }
    return rows;
  }

  private Insert row(Bytes in, boolean table) throws CorruptWalException {
    int time = in.skip(Grammar.TIME_BYTES);
    String target = in.str();
    Schemas schemas = cache.read(in);
    int[] starts = new int[schemas.fields.size()];
    boolean retyped = false;
    for (int i = 0; i < starts.length; i++) {
      byte tag = in.i8();
      if (tag == Grammar.NULL_TAG || tag == Grammar.NULL_TAG_BEFORE_TYPE) {
        in.skip(tag == Grammar.NULL_TAG_BEFORE_TYPE ? Grammar.TYPE_CODE_BYTES : 0);
        starts[i] = WalInsert.NONE;
      } else {
        DataType type = TypeCodes.of(tag);
        starts[i] = type.variableWidth() ? in.skipSized() : in.skip(type.width());
        retyped |= type != schemas.fields.get(i).type();
      }
    }
    Columns columns = columns(in, schemas, table);
    if (retyped) {
      columns = asTagged(columns, in.array, starts);
    }
    return new WalInsert(
        table, target, columns, 1, in.array, time, new WalInsert.Cells(starts, null, null));
  }

  /** The columns with the types that precede the row's values, which win over its schemas. */
  private static Columns asTagged(Columns columns, byte[] entry, int[] starts)
      throws CorruptWalException {
    Column[] tagged = columns.toArray(new Column[0]);
    for (int i = 0; i < tagged.length; i++) {
      if (starts[i] != WalInsert.NONE) {
        DataType type = TypeCodes.of(entry[starts[i] - Grammar.TYPE_CODE_BYTES]);
        tagged[i] = new Column(tagged[i].name(), type, tagged[i].category());
      }
    }
    return new Columns(tagged);
  }

  private Insert tablet(Bytes in, boolean table) throws CorruptWalException {
    String target = in.str();
    Schemas schemas = cache.read(in);
    int width = schemas.fields.size();
    int rows = in.i32();
    int times = in.skip(Grammar.TIME_BYTES * rows);
    int[] bitmaps = null;
    if (in.flag()) {
      bitmaps = new int[width];
      for (int i = 0; i < width; i++) {
        bitmaps[i] = in.flag() ? in.skip(Grammar.bitmapBytes(rows)) : WalInsert.NONE;
      }
    }
    int[] starts = new int[width];
    int[][] offsets = new int[width][];
    for (int i = 0; i < width; i++) {
      DataType type = schemas.fields.get(i).type();
      starts[i] = in.skip(rows * type.width());
      if (type.variableWidth()) {
        offsets[i] = new int[rows];
        Arrays.setAll(offsets[i], row -> in.skipSized());
      }
    }
    WalInsert.Cells cells = new WalInsert.Cells(starts, bitmaps, offsets);
    return new WalInsert(table, target, columns(in, schemas, table), rows, in.array, times, cells);
  }

  private static Columns columns(Bytes in, Schemas schemas, boolean table)
      throws CorruptWalException {
    in.skip(Grammar.FLAG_BYTES); // Whether the device is aligned matters only to storage.
    return table ? schemas.withCategories(in) : schemas.fields;
  }
}
