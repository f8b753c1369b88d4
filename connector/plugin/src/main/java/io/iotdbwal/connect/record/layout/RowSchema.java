package io.iotdbwal.connect.record.layout;

import io.iotdbwal.change.Column;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** The value that rows and tablets share: a time, and a field for each column in its group. */
final class RowSchema {
  /** A nested struct that holds the columns of one category. */
  private enum Group {
    TAGS("tags", "io.iotdbwal.Tags"),
    ATTRIBUTES("attributes", "io.iotdbwal.Attributes"),
    VALUES("values", "io.iotdbwal.Values");

    final String field;
    final String schemaName;

    Group(String field, String schemaName) {
      this.field = field;
      this.schemaName = schemaName;
    }

    static Group of(Column column) {
      return switch (column.category()) {
        case TAG -> TAGS;
        case ATTRIBUTE -> ATTRIBUTES;
        case TIME, FIELD -> VALUES;
      };
    }
  }

  /**
   * Where a column goes.
   *
   * @param group an index into {@link #groupFields}
   * @param field null if the group is a map
   */
  private record ColumnField(int group, String name, @Nullable Field field) {}

  private static final Schema TYPES =
      SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.STRING_SCHEMA).optional().build();

  private final Envelope envelope;
  private final Field target;
  private final Field time;
  private final Field[] groupFields;
  private final ColumnField[] columnFields;
  private final @Nullable Field types;

  /** All of the records share this map. */
  private final Map<String, String> typeNames;

  /**
   * Makes the schema.
   *
   * @param fieldSchema makes the schema of a column's field from that of one cell
   */
  RowSchema(
      String name,
      RowOptions options,
      boolean table,
      List<Column> columns,
      UnaryOperator<Schema> fieldSchema) {
    String targetName = table ? "table" : "device";
    List<Group> groups = table ? List.of(Group.values()) : List.of(Group.VALUES);
    envelope =
        new Envelope(
            name,
            options.source(),
            body -> {
              body.field(targetName, Schema.OPTIONAL_STRING_SCHEMA);
              body.field("time", fieldSchema.apply(Schema.OPTIONAL_INT64_SCHEMA));
              for (Group group : groups) {
                boolean map =
                    group == Group.ATTRIBUTES && options.mapsAttributes() && allText(columns);
                body.field(
                    group.field, map ? textMap(fieldSchema) : schema(group, columns, fieldSchema));
              }
              if (options.namesTypes()) {
                body.field("types", TYPES);
              }
            });
    types = options.namesTypes() ? envelope.field("types") : null;
    typeNames = options.namesTypes() ? typeNames(columns) : Map.of();
    target = envelope.field(targetName);
    time = envelope.field("time");
    groupFields = groups.stream().map(group -> envelope.field(group.field)).toArray(Field[]::new);
    columnFields = new ColumnField[columns.size()];
    for (int i = 0; i < columnFields.length; i++) {
      int group = groups.indexOf(Group.of(columns.get(i)));
      Schema schema = groupFields[group].schema();
      String column = columns.get(i).name();
      columnFields[i] = new ColumnField(group, column, isMap(schema) ? null : schema.field(column));
    }
  }

  private static Map<String, String> typeNames(List<Column> columns) {
    Map<String, String> names = new LinkedHashMap<>();
    for (Column column : columns) {
      if (Group.of(column) == Group.VALUES) {
        names.put(column.name(), column.type().name());
      }
    }
    return Collections.unmodifiableMap(names);
  }

  /** Only a damaged entry has an attribute that is not text. */
  private static boolean allText(List<Column> columns) {
    return columns.stream()
        .filter(column -> Group.of(column) == Group.ATTRIBUTES)
        .allMatch(column -> CellSchemas.of(column.type()).type() == Schema.Type.STRING);
  }

  private static Schema textMap(UnaryOperator<Schema> fieldSchema) {
    Schema value = fieldSchema.apply(Schema.OPTIONAL_STRING_SCHEMA);
    return SchemaBuilder.map(Schema.STRING_SCHEMA, value).optional().build();
  }

  private static boolean isMap(Schema group) {
    return group.type() == Schema.Type.MAP;
  }

  private static Schema schema(
      Group group, List<Column> columns, UnaryOperator<Schema> fieldSchema) {
    SchemaBuilder builder = SchemaBuilder.struct().name(group.schemaName).optional();
    for (Column column : columns) {
      if (Group.of(column) == group) {
        builder.field(column.name(), fieldSchema.apply(CellSchemas.of(column.type())));
      }
    }
    return builder.build();
  }

  Schema schema() {
    return envelope.schema();
  }

  /**
   * Fills a value.
   *
   * @param times a row's time, or a tablet's list of them
   * @param cells for each column, a row's cell or a tablet's list of them
   */
  Struct value(Device device, Object times, List<?> cells, RecordContext context) {
    Struct value = envelope.newInsert(context).put(target, device.target()).put(time, times);
    // put() validates all that is nested in its value, so groups are attached before they are
    // filled.
    Struct[] groups = new Struct[groupFields.length];
    Map<String, @Nullable Object> attributes = Map.of();
    for (int i = 0; i < groups.length; i++) {
      if (isMap(groupFields[i].schema())) {
        attributes = new LinkedHashMap<>();
        value.put(groupFields[i], attributes);
      } else {
        groups[i] = new Struct(groupFields[i].schema());
        value.put(groupFields[i], groups[i]);
      }
    }
    for (int i = 0; i < columnFields.length; i++) {
      ColumnField column = columnFields[i];
      if (column.field() == null) {
        attributes.put(column.name(), cells.get(i));
      } else {
        groups[column.group()].put(column.field(), cells.get(i));
      }
    }
    return types == null ? value : value.put(types, typeNames);
  }
}
