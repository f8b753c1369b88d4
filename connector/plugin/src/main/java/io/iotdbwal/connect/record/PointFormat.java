package io.iotdbwal.connect.record;

import io.iotdbwal.change.Column;
import io.iotdbwal.change.DataType;
import io.iotdbwal.change.Insert;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * One record for each field or attribute that is not null, with one schema for everything. A row
 * that has neither gives one record without a column, since it still names a device and a time.
 */
final class PointFormat implements InsertFormat {
  private static final Schema SCHEMA =
      SchemaBuilder.struct()
          .name("io.iotdbwal.Point")
          .field("op", Schema.STRING_SCHEMA)
          .field("database", Schema.STRING_SCHEMA)
          .field("device", Schema.OPTIONAL_STRING_SCHEMA)
          .field("table", Schema.OPTIONAL_STRING_SCHEMA)
          .field(
              "tags",
              SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.STRING_SCHEMA).optional().build())
          .field("time", Schema.OPTIONAL_INT64_SCHEMA)
          .field("column", Schema.OPTIONAL_STRING_SCHEMA)
          .field("category", Schema.OPTIONAL_STRING_SCHEMA)
          .field("type", Schema.OPTIONAL_STRING_SCHEMA)
          .field("value_boolean", Cells.schema(DataType.BOOLEAN))
          .field("value_int32", Cells.schema(DataType.INT32))
          .field("value_int64", Cells.schema(DataType.INT64))
          .field("value_float", Cells.schema(DataType.FLOAT))
          .field("value_double", Cells.schema(DataType.DOUBLE))
          .field("value_string", Cells.schema(DataType.STRING))
          .field("value_bytes", Cells.schema(DataType.BLOB))
          .field("value_date", Cells.schema(DataType.DATE))
          .field("delete", DeleteFormat.ALTERNATIVES)
          .field("source", SourceInfo.OF_CELLS.schema)
          .build();

  private static final Field OP = SCHEMA.field("op");
  private static final Field DATABASE = SCHEMA.field("database");
  private static final Field DEVICE = SCHEMA.field("device");
  private static final Field TABLE = SCHEMA.field("table");
  private static final Field TAGS = SCHEMA.field("tags");
  private static final Field TIME = SCHEMA.field("time");
  private static final Field COLUMN = SCHEMA.field("column");
  private static final Field CATEGORY = SCHEMA.field("category");
  private static final Field TYPE = SCHEMA.field("type");
  private static final Field SOURCE = SCHEMA.field("source");

  private static final long RECORD_BYTES =
      JsonSize.widestRecord(SCHEMA) + "'attribute''TIMESTAMP'".length();

  private final RecordSettings settings;

  PointFormat(RecordSettings settings) {
    this.settings = settings;
  }

  private static String valueField(DataType type) {
    return switch (type) {
      case BOOLEAN -> "value_boolean";
      case INT32 -> "value_int32";
      case INT64, TIMESTAMP -> "value_int64";
      case FLOAT -> "value_float";
      case DOUBLE -> "value_double";
      case TEXT, STRING -> "value_string";
      case BLOB, OBJECT -> "value_bytes";
      case DATE -> "value_date";
    };
  }

  @Override
  public DeleteFormat deletes() {
    return new DeleteFormat(SCHEMA, SourceInfo.OF_CELLS, settings);
  }

  @Override
  public @Nullable FormatResult next(RowCursor walk, Insert insert, String topic) {
    int width = insert.columns().size();
    int column = nextCell(insert, walk.row, walk.column);
    if (column >= width) {
      FormatResult empty = walk.column == 0 ? piece(walk, insert, topic, false) : null;
      walk.passRows(1);
      return empty;
    }
    walk.column = column;
    FormatResult piece = piece(walk, insert, topic, true);
    walk.column = nextCell(insert, walk.row, column + 1);
    if (walk.column == width) {
      walk.passRows(1);
    }
    return piece;
  }

  private static int nextCell(Insert insert, int row, int from) {
    int column = from;
    while (column < insert.columns().size()
        && (insert.isNull(row, column)
            || insert.columns().get(column).category() == Column.Category.TAG)) {
      column++;
    }
    return column;
  }

  private FormatResult piece(RowCursor walk, Insert insert, String topic, boolean hasCell) {
    try {
      return point(walk, insert, topic, hasCell);
    } catch (UnfitException e) {
      return e.refuse(hasCell ? "cell" : "row", walk, insert);
    }
  }

  private FormatResult point(RowCursor walk, Insert insert, String topic, boolean hasCell)
      throws UnfitException {
    Struct value = new Struct(SCHEMA);
    Structs.set(value, OP, "insert");
    Structs.set(value, DATABASE, walk.origin.region().database());
    Structs.set(value, insert.table() ? TABLE : DEVICE, insert.target());
    Structs.set(value, TIME, insert.time(walk.row));
    Structs.set(value, SOURCE, SourceInfo.OF_CELLS.at(walk));
    // Characters and bytes of the log, with one more for the punctuation of each text.
    long length = 0;
    if (insert.table()) {
      Map<String, String> tags = walk.tags(insert);
      Structs.set(value, TAGS, tags);
      for (Map.Entry<String, String> tag : tags.entrySet()) {
        length += tag.getKey().length() + tag.getValue().length() + 1L;
      }
    }
    SpecialFloats floats = new SpecialFloats(settings);
    if (hasCell) {
      length += putCell(value, walk, insert, floats);
    }
    String key = walk.key(insert, settings);
    long memory =
        FormatResult.RecordData.EMPTY_BYTES + FormatResult.RecordData.PER_LOGGED_BYTE * length;
    FormatResult.RecordData message =
        new FormatResult.RecordData(topic, key, value, floats.headers(), memory);
    long bound =
        RECORD_BYTES
            + walk.addressBytes(insert, key)
            + JsonSize.WIDEST_CHAR * length
            + floats.bytes();
    if (bound > settings.maxBytes()) {
      int blamed = hasCell ? walk.column : Cells.largest(insert, walk.row);
      UnfitException.check(message, insert, walk.row, blamed, settings);
    }
    return message;
  }

  /** Returns the length of the column's name and of its value. */
  private long putCell(Struct value, RowCursor walk, Insert insert, SpecialFloats floats)
      throws UnfitException {
    Column column = insert.columns().get(walk.column);
    long logged = insert.length(walk.row, walk.column);
    if (logged > settings.maxBytes()) {
      throw UnfitException.oversized(insert, walk.row, walk.column, logged, settings.maxBytes());
    }
    Object cell = floats.pass(Cells.value(insert, walk.row, walk.column), 0, column.name());
    boolean attribute = column.category() == Column.Category.ATTRIBUTE;
    Structs.set(value, COLUMN, column.name());
    Structs.set(value, CATEGORY, attribute ? "attribute" : "field");
    Structs.set(value, TYPE, column.type().name());
    Structs.set(value, SCHEMA.field(valueField(column.type())), cell);
    return column.name().length() + logged;
  }
}
