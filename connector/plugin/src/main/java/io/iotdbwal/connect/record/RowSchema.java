package io.iotdbwal.connect.record;

import io.iotdbwal.change.Column;
import io.iotdbwal.change.Columns;
import io.iotdbwal.change.Insert;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * The schema of a row or a tablet for one list of columns, and where each cell goes in it. A slot
 * is a field for cells. Columns of one name share theirs, since an insert that names a series and
 * its alias logs the name twice.
 */
final class RowSchema {
  private static final List<String> GROUPS = List.of("tags", "attributes", "values");
  private static final List<String> GROUP_TYPES = List.of("Tags", "Attributes", "Values");
  private static final int VALUES = 2;
  private static final int CLASH = -1;

  /** A small object with the reference to it, and what an array takes besides its content. */
  private static final int BOX_BYTES = 28;

  private static final int ARRAY_BYTES = 24;

  final Schema schema;
  final Slot[] slots;

  /** The bound of {@link JsonSize#widestRecord}. */
  final long recordBytes;

  /** What a row adds to a tablet's arrays at most, short of what its texts and BLOBs hold. */
  final long rowBytes;

  /** The memory of a row's cells as objects, short of what its texts and BLOBs hold. */
  final long objectBytes;

  /** About what the columns' names take in a record's JSON. */
  final long nameBytes;

  private final Field op;
  private final Field database;
  private final Field target;
  private final Field time;
  private final Field source;
  private final Field[] groups;
  private final int[] slotOf;
  private final int[] variableColumns;

  /** {@code group} counts from the first of the schema's groups. */
  record Slot(int group, Field field) {}

  /** {@code holder} makes a field's schema from that of one cell. */
  RowSchema(
      String name,
      boolean table,
      Columns columns,
      UnaryOperator<Schema> holder,
      RecordSettings settings) {
    int firstGroup = table ? 0 : VALUES;
    List<SchemaBuilder> builders =
        GROUP_TYPES.subList(firstGroup, GROUPS.size()).stream()
            .map(type -> SchemaBuilder.struct().name("io.iotdbwal." + type).optional())
            .toList();
    List<Slot> found = new ArrayList<>();
    Map<List<?>, Integer> firstOfName = new HashMap<>();
    long widths = JsonSize.widest(Schema.INT64_SCHEMA) + 1;
    slotOf = new int[columns.size()];
    for (int i = 0; i < slotOf.length; i++) {
      Column column = columns.get(i);
      Schema cell = Cells.schema(column.type());
      int group = table ? group(column) : 0;
      Integer first = firstOfName.putIfAbsent(List.of(group, column.name()), i);
      if (first == null) {
        String field = settings.fieldName(column.name());
        slotOf[i] = found.size();
        found.add(
            new Slot(group, builders.get(group).field(field, holder.apply(cell)).field(field)));
        widths += JsonSize.widest(cell) + 1;
      } else {
        slotOf[i] = cell.equals(Cells.schema(columns.get(first).type())) ? slotOf[first] : CLASH;
      }
    }
    SchemaBuilder envelope =
        SchemaBuilder.struct()
            .name(name)
            .field("op", Schema.STRING_SCHEMA)
            .field("database", Schema.STRING_SCHEMA)
            .field(table ? "table" : "device", Schema.OPTIONAL_STRING_SCHEMA)
            .field("time", holder.apply(Schema.OPTIONAL_INT64_SCHEMA));
    for (int i = 0; i < builders.size(); i++) {
      envelope.field(GROUPS.get(firstGroup + i), builders.get(i).build());
    }
    schema = envelope.field("source", SourceInfo.OF_ROWS.schema).build();
    op = schema.field("op");
    database = schema.field("database");
    target = schema.field(table ? "table" : "device");
    time = schema.field("time");
    source = schema.field("source");
    groups = schema.fields().subList(time.index() + 1, source.index()).toArray(new Field[0]);
    slots = found.toArray(new Slot[0]);
    variableColumns =
        IntStream.range(0, columns.size())
            .filter(i -> columns.get(i).type().variableWidth())
            .toArray();
    recordBytes = JsonSize.widestRecord(schema);
    rowBytes = widths;
    objectBytes = BOX_BYTES * (slots.length + 1L) + ARRAY_BYTES * (long) variableColumns.length;
    nameBytes = found.stream().mapToLong(slot -> JsonSize.of(slot.field().name())).sum();
  }

  private static int group(Column column) {
    return switch (column.category()) {
      case TAG -> 0;
      case ATTRIBUTE -> 1;
      case TIME, FIELD -> VALUES;
    };
  }

  /**
   * The value of a record that begins where the walk stands.
   *
   * @param times a row's time, or a tablet's list of them
   * @param cells by slot: a row's cells, or a tablet's list of each
   */
  Struct value(RowCursor walk, Insert insert, Object times, @Nullable Object[] cells) {
    Struct value = new Struct(schema);
    Structs.set(value, op, "insert");
    Structs.set(value, database, walk.origin.region().database());
    Structs.set(value, target, insert.target());
    Structs.set(value, time, times);
    Structs.set(value, source, SourceInfo.OF_ROWS.at(walk));
    Struct[] added = new Struct[groups.length];
    for (int i = 0; i < added.length; i++) {
      added[i] = new Struct(groups[i].schema());
      Structs.set(value, groups[i], added[i]);
    }
    for (int i = 0; i < slots.length; i++) {
      Structs.set(added[slots[i].group()], slots[i].field(), cells[i]);
    }
    return value;
  }

  /**
   * Reads a row into {@code cells}, by slot. A row that is sure to be too large is not loaded.
   *
   * @return the bytes of its texts and BLOBs in the log
   */
  long read(Insert insert, int row, @Nullable Object[] cells, int maxBytes) throws UnfitException {
    long logged = 0;
    for (int column : variableColumns) {
      logged += insert.length(row, column);
    }
    if (logged > maxBytes) {
      throw UnfitException.oversized(insert, row, Cells.largest(insert, row), logged, maxBytes);
    }
    Arrays.fill(cells, null);
    for (int column = 0; column < slotOf.length; column++) {
      Object cell = Cells.value(insert, row, column);
      if (cell != null) {
        if (slotOf[column] == CLASH) {
          throw UnfitException.corrupt(column, "is logged twice, with different types");
        }
        cells[slotOf[column]] = cell;
      }
    }
    return logged;
  }
}
