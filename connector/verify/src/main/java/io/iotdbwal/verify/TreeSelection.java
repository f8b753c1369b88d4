package io.iotdbwal.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.client.apply.Device;
import io.iotdbwal.connection.Connection;
import io.iotdbwal.connection.Dialect;
import io.iotdbwal.connection.Row;
import io.iotdbwal.connection.Series;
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
  private static final int MAX_DEVICES = 500;
  private static final int DEVICE_COLUMN = 0;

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

  private TreeSelection(
      Connection connection,
      String database,
      Map<String, Measurement> measurements,
      List<Device> devices) {
    this.connection = connection;
    this.database = database;
    this.measurements = measurements;
    this.devices = devices;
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
          for (List<Device> some : Selection.split(devices, MAX_DEVICES)) {
            all.add(new TreeSelection(connection, database, shape, some));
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
    return measurements.size();
  }

  @Override
  public void select(Collection<Device> some, TimeRange range, int limit, Consumer<Selected> rows) {
    String sql =
        "SELECT * FROM %s%s LIMIT %s ALIGN BY DEVICE"
            .formatted(paths(some), Selection.where(Selection.conditions(range)), limit);
    connection.query(
        Dialect.TREE,
        null,
        sql,
        row -> rows.accept(new Selected(device(row), row.time(), row.names(), i -> value(row, i))));
  }

  @Override
  public void newest(long after, Map<Device, Long> times) {
    connection.query(
        Dialect.TREE,
        null,
        "SELECT max_time(*) FROM %s WHERE time > %s ALIGN BY DEVICE"
            .formatted(paths(devices), after),
        row -> {
          for (int i = DEVICE_COLUMN + 1; i < row.names().size(); i++) {
            if (row.value(i) instanceof Long time) {
              times.merge(device(row), time, Math::max);
            }
          }
        });
  }

  /** IoTDB has quoted each path as a query needs it. */
  private static String paths(Collection<Device> some) {
    return some.stream().map(Device::path).collect(Collectors.joining(", "));
  }

  private Device device(Row row) {
    byte[] path = (byte[]) Objects.requireNonNull(row.value(DEVICE_COLUMN));
    return Device.ofPath(database, new String(path, UTF_8));
  }

  /** A column that was not listed is a view, or a series that is newer than the scan. */
  private @Nullable Object value(Row row, int column) {
    Measurement measurement =
        column == DEVICE_COLUMN ? null : measurements.get(row.names().get(column));
    Object value = row.value(column);
    if (measurement == null || value == null) {
      return null;
    }
    return measurement.rounded()
        ? Values.Rounded.VALUE
        : Values.ofAnswer(value, measurement.type().equals("DATE"));
  }
}
