package io.iotdbwal.client.apply;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads the value of one insert. */
final class InsertReader {
  private final JsonObject value;
  private final Source source;
  private final UnaryOperator<String> columnName;
  private final boolean tablet;
  private final long[] times;

  /** {@code columnName} gives IoTDB's name for a name in the record. */
  InsertReader(JsonObject value, Source source, UnaryOperator<String> columnName) {
    this.value = value;
    this.source = source;
    this.columnName = columnName;
    tablet = !source.ofPoint() && value.get("time") instanceof List;
    times =
        tablet
            ? value.list("time", Long.class).stream().mapToLong(Long::longValue).toArray()
            : new long[] {value.number("time")};
    if (times.length == 0) {
      throw new MalformedRecordException("'time' is an empty array");
    }
  }

  Insert read(@Nullable JsonObject schema) {
    if (source.ofPoint()) {
      return point();
    }
    if (value.get("column") != null) {
      throw new MalformedRecordException("the point has no 'source.column'");
    }
    List<Insert.Column> fields = columns(value.object("values"), types(schema)::get);
    return new Insert(source, devices(), times, fields, texts("attributes"));
  }

  /** The field {@code types} is preferred, since it tells more types apart than a schema. */
  private Map<String, FieldType> types(@Nullable JsonObject schema) {
    if (value.get("types") == null) {
      return schema == null ? Map.of() : Cells.types(schema);
    }
    JsonObject named = value.object("types");
    Map<String, FieldType> types = new HashMap<>();
    for (int i = 0; i < named.size(); i++) {
      String type = JsonObject.as(String.class, "types", named.value(i));
      types.put(named.name(i), ChangeParser.constant(FieldType.class, "types", type));
    }
    return types;
  }

  private Insert point() {
    String name = value.optionalText("column");
    if (name == null) {
      if (value.get("values") != null) {
        throw new MalformedRecordException("it has both 'values' and a point's 'source.column'");
      }
      return new Insert(source, devices(), times, List.of(), List.of());
    }
    FieldType type = ChangeParser.constant(FieldType.class, "type", value.text("type"));
    Object cell = value.get(Cells.pointField(type));
    String category = value.text("category");
    return switch (category) {
      case "field" ->
          new Insert(source, devices(), times, List.of(column(name, type, cell)), List.of());
      case "attribute" ->
          new Insert(
              source, devices(), times, List.of(), List.of(column(name, FieldType.STRING, cell)));
      default -> throw new MalformedRecordException("'category' is '" + category + "'");
    };
  }

  private List<Device> devices() {
    String database = value.text("database");
    String table = value.optionalText("table");
    String path = value.optionalText("device");
    if ((table == null) == (path == null)) {
      throw new MalformedRecordException("an insert must have either 'device' or 'table'");
    }
    if (table == null) {
      return Collections.nCopies(
          times.length, Device.ofPath(database, Objects.requireNonNull(path)));
    }
    List<Insert.Column> tags = texts("tags");
    List<Device> devices = new ArrayList<>(times.length);
    for (int row = 0; row < times.length; row++) {
      boolean same = row > 0 && sameAsBefore(tags, row);
      devices.add(same ? devices.get(row - 1) : Device.ofTable(database, table, tagsOf(tags, row)));
    }
    return devices;
  }

  private static boolean sameAsBefore(List<Insert.Column> tags, int row) {
    for (Insert.Column tag : tags) {
      if (!Objects.equals(tag.cells().get(row), tag.cells().get(row - 1))) {
        return false;
      }
    }
    return true;
  }

  private static Map<String, String> tagsOf(List<Insert.Column> tags, int row) {
    Map<String, String> named = new HashMap<>();
    for (Insert.Column tag : tags) {
      if (tag.cells().get(row) instanceof String text) {
        named.put(tag.name(), text);
      }
    }
    return named;
  }

  private List<Insert.Column> texts(String group) {
    return columns(value.objectOrEmpty(group), name -> FieldType.STRING);
  }

  private List<Insert.Column> columns(
      JsonObject group, Function<String, @Nullable FieldType> types) {
    List<Insert.Column> columns = new ArrayList<>(group.size());
    for (int i = 0; i < group.size(); i++) {
      columns.add(column(group.name(i), types.apply(group.name(i)), group.value(i)));
    }
    return columns;
  }

  private Insert.Column column(String name, @Nullable FieldType type, @Nullable Object json) {
    List<@Nullable Object> cells = new ArrayList<>(times.length);
    if (tablet && json != null) {
      List<?> items = JsonObject.as(List.class, name, json);
      if (items.size() != times.length) {
        throw new MalformedRecordException(
            "'%s' has %d cells, but 'time' has %d".formatted(name, items.size(), times.length));
      }
      items.forEach(item -> cells.add(Cells.value(name, type, item)));
    } else {
      Object cell = Cells.value(name, type, json);
      while (cells.size() < times.length) {
        cells.add(cell);
      }
    }
    return new Insert.Column(columnName.apply(name), type, cells);
  }
}
