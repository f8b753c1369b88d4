package io.iotdbwal.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.iotdbwal.catalog.Table;
import io.iotdbwal.change.Column;
import io.iotdbwal.change.DataType;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.client.apply.Device;
import io.iotdbwal.connection.Connection;
import io.iotdbwal.connection.Dialect;
import io.iotdbwal.connection.Row;
import io.iotdbwal.connection.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Devices of one table. An answer has the tags, then the time, and then the fields. */
final class TableSelection implements Selection {
  private static final int MAX_DEVICES = 200;

  private final Connection connection;
  private final Table table;
  private final List<Device> devices;
  private final List<String> tags;
  private final List<Column> fields;
  private final List<String> fieldNames;

  /** Most rows are of the same device as the one before. */
  private @Nullable Object[] lastTags = {};

  private @Nullable Device lastDevice;

  private TableSelection(
      Connection connection, Table table, List<Device> devices, List<Column> fields) {
    this.connection = connection;
    this.table = table;
    this.devices = devices;
    this.fields = fields;
    tags = table.names(Column.Category.TAG);
    fieldNames = fields.stream().map(Column::name).toList();
  }

  static List<Selection> all(Connection connection, Table table) {
    List<Device> devices = new ArrayList<>();
    connection.devices(
        table, each -> devices.add(Device.ofTable(table.database(), table.name(), each.tags())));
    List<Column> fields =
        table.columns().stream().filter(each -> each.category() == Column.Category.FIELD).toList();
    List<Selection> all = new ArrayList<>();
    for (List<Device> some : Selection.split(devices, MAX_DEVICES)) {
      for (List<Column> columns : Selection.split(fields, MAX_COLUMNS)) {
        all.add(new TableSelection(connection, table, some, columns));
      }
    }
    return all;
  }

  @Override
  public List<Device> devices() {
    return devices;
  }

  @Override
  public int width() {
    return tags.size() + fields.size();
  }

  @Override
  public void select(Collection<Device> some, TimeRange range, int limit, Consumer<Selected> rows) {
    String order = list(tags, "time", List.of());
    query(
        "SELECT %s%s ORDER BY %s LIMIT %s"
            .formatted(
                list(tags, "time", fieldNames),
                from(some, Selection.conditions(range)),
                order,
                limit),
        row -> {
          long time = (Long) Objects.requireNonNull(row.value(tags.size()));
          rows.accept(new Selected(device(row), time, fieldNames, field -> value(row, field)));
        });
  }

  @Override
  public void newest(long after, Map<Device, Long> times) {
    String group = tags.stream().map(Sql::identifier).collect(Collectors.joining(", "));
    query(
        "SELECT %s%s%s"
            .formatted(
                list(tags, "max(time)", List.of()),
                from(devices, List.of("time > " + after)),
                tags.isEmpty() ? "" : " GROUP BY " + group),
        row -> {
          if (row.value(tags.size()) instanceof Long time) {
            times.put(device(row), time);
          }
        });
  }

  private void query(String sql, Consumer<Row> rows) {
    connection.query(Dialect.TABLE, table.database(), sql, rows);
  }

  private static String list(List<String> before, String expression, List<String> after) {
    return Stream.of(
            before.stream().map(Sql::identifier),
            Stream.of(expression),
            after.stream().map(Sql::identifier))
        .flatMap(part -> part)
        .collect(Collectors.joining(", "));
  }

  private String from(Collection<Device> some, List<String> onTime) {
    List<String> conditions = new ArrayList<>(onTime);
    if (!tags.isEmpty()) {
      conditions.add(some.stream().map(this::is).collect(Collectors.joining(" OR ", "(", ")")));
    }
    return " FROM " + Sql.identifier(table.name()) + Selection.where(conditions);
  }

  private String is(Device device) {
    List<String> conditions = new ArrayList<>();
    for (String tag : tags) {
      String value = device.tags().get(tag);
      conditions.add(
          Sql.identifier(tag) + (value == null ? " IS NULL" : " = " + Sql.literal(value)));
    }
    return "(" + String.join(" AND ", conditions) + ")";
  }

  private Device device(Row row) {
    @Nullable Object[] values = new Object[tags.size()];
    for (int tag = 0; tag < values.length; tag++) {
      values[tag] = row.value(tag);
    }
    if (lastDevice == null || !Arrays.deepEquals(values, lastTags)) {
      Map<String, String> named = new HashMap<>();
      for (int tag = 0; tag < values.length; tag++) {
        if (values[tag] instanceof byte[] text) {
          named.put(tags.get(tag), new String(text, UTF_8));
        }
      }
      lastTags = values;
      lastDevice = Device.ofTable(table.database(), table.name(), named);
    }
    return lastDevice;
  }

  private @Nullable Object value(Row row, int field) {
    Object value = row.value(tags.size() + 1 + field);
    return value == null ? null : Values.ofAnswer(value, fields.get(field).type() == DataType.DATE);
  }
}
