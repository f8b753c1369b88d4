package io.iotdbwal.connect.record;

import io.iotdbwal.format.Column;
import io.iotdbwal.format.Column.Category;
import io.iotdbwal.format.Columns;
import io.iotdbwal.format.DataType;
import io.iotdbwal.format.Insert;
import io.iotdbwal.replay.SkippedFile.Cause;
import java.time.DateTimeException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/** One record for each row, with a typed struct of its columns. */
final class RowFormat {
  static final String ENVELOPE = "io.iotdbwal.Row";

  private static final int MAX_SHAPES = 1000;
  private static final List<String> GROUPS = List.of("tags", "attributes", "values");

  private final int maxBytes;
  private final Map<Columns, Shape> treeShapes = new HashMap<>();
  private final Map<Columns, Shape> tableShapes = new HashMap<>();

  /** The schemas for one list of columns. */
  private static final class Shape {
    final Schema envelope;
    final Schema[] groups = new Schema[GROUPS.size()];
    final Field[] fields;
    final int[] groupOf;
    long bytes = JsonSize.ENVELOPE;

    Shape(boolean table, Columns columns) {
      fields = new Field[columns.size()];
      groupOf = new int[columns.size()];
      List<SchemaBuilder> builders =
          Stream.of("Tags", "Attributes", "Values")
              .map(name -> SchemaBuilder.struct().name("io.iotdbwal." + name).optional())
              .toList();
      for (int i = 0; i < fields.length; i++) {
        Column column = columns.get(i);
        Category category = column.category();
        groupOf[i] = category == Category.TAG ? 0 : category == Category.ATTRIBUTE ? 1 : 2;
        SchemaBuilder group = builders.get(groupOf[i]);
        // An insert that names a series and its alias logs the name twice.
        if (group.field(column.name()) == null) {
          group.field(column.name(), Cells.schema(column.type()));
        }
        fields[i] = group.field(column.name());
        boolean date = column.type() == DataType.DATE;
        bytes += 2 * JsonSize.of(column.name()) + JsonSize.SCALAR;
        bytes += date ? JsonSize.SCHEMA_DATE_FIELD : JsonSize.SCHEMA_FIELD;
      }
      SchemaBuilder builder =
          SchemaBuilder.struct()
              .name(ENVELOPE)
              .field("op", Schema.STRING_SCHEMA)
              .field("database", Schema.STRING_SCHEMA)
              .field(table ? "table" : "device", Schema.OPTIONAL_STRING_SCHEMA)
              .field("time", Schema.OPTIONAL_INT64_SCHEMA);
      for (int i = table ? 0 : 2; i < groups.length; i++) {
        groups[i] = builders.get(i).build();
        builder.field(GROUPS.get(i), groups[i]);
      }
      envelope = builder.field("source", Sources.SCHEMA).build();
    }
  }

  RowFormat(int maxBytes) {
    this.maxBytes = maxBytes;
  }

  Piece next(Walk walk, Insert insert, String topic) {
    Piece piece = row(walk, insert, topic);
    walk.passRows(1);
    return piece;
  }

  private Piece row(Walk walk, Insert insert, String topic) {
    Shape shape = shape(insert);
    String database = walk.origin.region().database();
    Struct value =
        new Struct(shape.envelope)
            .put("op", "insert")
            .put("database", database)
            .put(insert.table() ? "table" : "device", insert.target())
            .put("time", insert.time(walk.row))
            .put("source", Sources.of(walk.origin, walk.step, walk.entryRow()));
    Struct[] groups = new Struct[GROUPS.size()];
    for (int i = insert.table() ? 0 : 2; i < groups.length; i++) {
      groups[i] = new Struct(shape.groups[i]);
      value.put(GROUPS.get(i), groups[i]); // While it is empty, there is less to validate.
    }
    long bytes = shape.bytes + 3 * JsonSize.of(walk.regionKey) + JsonSize.of(insert.target());
    int largest = 0;
    for (int i = 0; i < shape.fields.length; i++) {
      int length = insert.length(walk.row, i);
      largest = length > insert.length(walk.row, largest) ? i : largest;
      if (length > maxBytes) {
        return refuse(Cause.OVERSIZED_RECORD, walk, insert, i, "has " + length + " bytes");
      }
      try {
        Object cell = Cells.value(insert, walk.row, i);
        if (cell != null) {
          groups[shape.groupOf[i]].put(shape.fields[i], cell);
          bytes += JsonSize.of(cell);
        }
      } catch (DateTimeException | org.apache.kafka.connect.errors.DataException e) {
        return refuse(Cause.CORRUPT, walk, insert, i, "is not of its type");
      }
    }
    if (bytes > maxBytes) {
      return refuse(
          Cause.OVERSIZED_RECORD,
          walk,
          insert,
          largest,
          "is the largest in a record of " + bytes + " bytes");
    }
    return new Piece.Message(topic, walk.regionKey, value, null, bytes - JsonSize.ENVELOPE);
  }

  private Piece refuse(Cause cause, Walk walk, Insert insert, int column, String finding) {
    String name = column < insert.columns().size() ? insert.columns().get(column).name() : "";
    return new Piece.Refusal(
        cause,
        walk.position(),
        "The row of %s at time %d is skipped: column %s %s"
            .formatted(insert.target(), insert.time(walk.row), name, finding));
  }

  private Shape shape(Insert insert) {
    Map<Columns, Shape> shapes = insert.table() ? tableShapes : treeShapes;
    if (shapes.size() > MAX_SHAPES) {
      shapes.clear();
    }
    return shapes.computeIfAbsent(insert.columns(), columns -> new Shape(insert.table(), columns));
  }
}
