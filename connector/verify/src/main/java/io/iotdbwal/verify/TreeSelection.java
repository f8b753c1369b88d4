package io.iotdbwal.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.client.apply.Device;
import io.iotdbwal.connection.Connection;
import io.iotdbwal.connection.Dialect;
import io.iotdbwal.connection.Row;
import io.iotdbwal.connection.Series;
import io.iotdbwal.connection.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tree devices that have the same measurements. {@code ALIGN BY DEVICE} fails if two devices give
 * one name different types.
 */
final class TreeSelection implements Selection {
  /** The columns of all a query's devices count as read at a time. */
  private static final int MAX_SERIES = 250;

  private static final int DEVICE_COLUMN = 0;

  /** {@code ALIGN BY DEVICE} fails on a measurement of this name. */
  private static final String DEVICE = "Device";

  private record Measurement(String type, boolean rounded) {
    static Measurement of(Series series) {
      return new Measurement(
          series.type(),
          Set.of("FLOAT", "DOUBLE").contains(series.type())
              && Set.of("RLE", "TS_2DIFF").contains(series.encoding()));
    }
  }

  private final Connection connection;
  private final String database;
  private final Map<String, Measurement> measurements;
  private final List<Device> devices;
  private final boolean alignsByDevice;

  /** The measurements to read, by their aliases in a query. */
  private final Map<String, String> byAlias = new LinkedHashMap<>();

  private TreeSelection(
      Connection connection,
      String database,
      Map<String, Measurement> measurements,
      List<Device> devices,
      List<String> names) {
    this.connection = connection;
    this.database = database;
    this.measurements = measurements;
    this.devices = devices;
    alignsByDevice = !names.contains(DEVICE);
    names.forEach(name -> byAlias.put("c" + byAlias.size(), name));
  }

  /** Lists a database's devices, and tells the scan of the series that SDT compresses. */
  static List<Selection> all(
      Connection connection, String database, Predicate<String> wanted, Scan scan) {
    Numbering<String> names = new Numbering<>();
    Numbering<Measurement> kinds = new Numbering<>();
    Map<String, Map<String, Measurement>> byPath = new TreeMap<>();
    connection.series(
        database,
        series -> {
          if (wanted.test(series.device())) {
            byPath
                .computeIfAbsent(series.device(), path -> new HashMap<>())
                .put(names.intern(series.measurement()), kinds.intern(Measurement.of(series)));
            if (series.compressedBySdt()) {
              Device device = Device.ofPath(database, series.device());
              scan.compressedBySdt.add(new Scan.Series(device, series.measurement()));
            }
          }
        });
    Map<Map<String, Measurement>, List<Device>> alike = new LinkedHashMap<>();
    byPath.forEach(
        (path, shape) ->
            alike
                .computeIfAbsent(shape, key -> new ArrayList<>())
                .add(Device.ofPath(database, path)));
    List<Selection> all = new ArrayList<>();
    alike.forEach(
        (shape, devices) -> {
          List<String> sorted = shape.keySet().stream().sorted().toList();
          for (List<String> columns : Selection.split(sorted, MAX_COLUMNS)) {
            int most = columns.contains(DEVICE) ? 1 : MAX_SERIES / columns.size();
            for (List<Device> some : Selection.split(devices, most)) {
              all.add(new TreeSelection(connection, database, shape, some, columns));
            }
          }
        });
    return all;
  }

  @Override
  public List<Device> devices() {
    return devices;
  }

  @Override
  public int width() {
    return byAlias.size();
  }

  @Override
  public void select(Collection<Device> some, TimeRange range, int limit, Consumer<Selected> rows) {
    String sql =
        "SELECT %s FROM %s%s LIMIT %s"
            .formatted(
                columns("%s"), paths(some), Selection.where(Selection.conditions(range)), limit);
    // Filled from the first row. An answer lacks a series that was deleted meanwhile.
    List<String> fields = new ArrayList<>();
    query(
        sql,
        row -> {
          for (int i = firstField() + fields.size(); i < row.names().size(); i++) {
            fields.add(Objects.requireNonNull(byAlias.get(row.names().get(i))));
          }
          rows.accept(
              new Selected(
                  device(row),
                  row.time(),
                  fields,
                  i -> value(fields.get(i), row.value(firstField() + i))));
        });
  }

  @Override
  public void newest(long after, Map<Device, Long> times) {
    query(
        "SELECT %s FROM %s WHERE time > %s"
            .formatted(columns("max_time(%s)"), paths(devices), after),
        row -> {
          for (int i = firstField(); i < row.names().size(); i++) {
            if (row.value(i) instanceof Long time) {
              times.merge(device(row), time, Math::max);
            }
          }
        });
  }

  private int firstField() {
    return alignsByDevice ? DEVICE_COLUMN + 1 : 0;
  }

  private void query(String sql, Consumer<Row> rows) {
    connection.query(Dialect.TREE, null, alignsByDevice ? sql + " ALIGN BY DEVICE" : sql, rows);
  }

  private String columns(String expression) {
    return byAlias.entrySet().stream()
        .map(each -> expression.formatted(Sql.level(each.getValue())) + " AS " + each.getKey())
        .collect(Collectors.joining(", "));
  }

  private static String paths(Collection<Device> some) {
    return some.stream()
        .map(each -> Sql.path(Objects.requireNonNull(each.path())))
        .collect(Collectors.joining(", "));
  }

  private Device device(Row row) {
    if (!alignsByDevice) {
      return devices.get(0);
    }
    byte[] path = (byte[]) Objects.requireNonNull(row.value(DEVICE_COLUMN));
    return Device.ofPath(database, new String(path, UTF_8));
  }

  private @Nullable Object value(String field, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    Measurement measurement = Objects.requireNonNull(measurements.get(field));
    return measurement.rounded()
        ? Values.Rounded.VALUE
        : Values.ofAnswer(value, measurement.type().equals("DATE"));
  }
}
