package io.iotdbwal.e2e;

import io.iotdbwal.e2e.Replica.Cell;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.write.record.Tablet;
import org.apache.tsfile.write.record.Tablet.ColumnCategory;
import org.apache.tsfile.write.schema.IMeasurementSchema;
import org.apache.tsfile.write.schema.MeasurementSchema;

/**
 * Whole rows of one device of a {@link Plant}, in the order of time. IoTDB's SELECT can return an
 * old value after an aligned row was overwritten in part.
 */
record Rows(Device device, List<Row> rows) {
  static final List<IMeasurementSchema> FIELDS =
      List.of(
          new MeasurementSchema("n", TSDataType.INT64),
          new MeasurementSchema("note", TSDataType.TEXT));
  static final List<String> TABLE_COLUMNS = List.of("line", "unit", "n", "note");
  static final List<TSDataType> TABLE_TYPES =
      List.of(TSDataType.STRING, TSDataType.STRING, TSDataType.INT64, TSDataType.TEXT);
  static final List<ColumnCategory> TABLE_CATEGORIES =
      List.of(ColumnCategory.TAG, ColumnCategory.TAG, ColumnCategory.FIELD, ColumnCategory.FIELD);

  enum Kind {
    PLAIN,
    ALIGNED,
    TABLE
  }

  /** {@code id} is as in a {@link Cell}. */
  record Device(Kind kind, List<String> id) {
    boolean inTable() {
      return kind == Kind.TABLE;
    }

    String path() {
      return id.get(0);
    }
  }

  record Row(long time, long n, String note) {}

  static Rows random(Device device, List<Long> times, Random random) {
    List<Row> rows = new ArrayList<>();
    times.forEach(time -> rows.add(new Row(time, random.nextLong(), "v" + random.nextInt())));
    return new Rows(device, rows);
  }

  Map<Cell, String> cells() {
    Map<Cell, String> cells = new HashMap<>();
    for (Row row : rows) {
      cells.put(new Cell(device.id(), row.time(), "n"), String.valueOf(row.n()));
      cells.put(new Cell(device.id(), row.time(), "note"), row.note());
    }
    return cells;
  }

  Tablet tablet() {
    Tablet tablet =
        device.inTable()
            ? new Tablet("pump", TABLE_COLUMNS, TABLE_TYPES, TABLE_CATEGORIES, rows.size())
            : new Tablet(device.path(), FIELDS, rows.size());
    for (int i = 0; i < rows.size(); i++) {
      tablet.addTimestamp(i, rows.get(i).time());
      if (device.inTable()) {
        tablet.addValue(i, "line", device.id().get(0));
        tablet.addValue(i, "unit", device.id().get(1));
      }
      tablet.addValue(i, "n", rows.get(i).n());
      tablet.addValue(i, "note", rows.get(i).note());
    }
    return tablet;
  }

  String sql() {
    String tags = device.inTable() ? "'" + String.join("', '", device.id()) + "', " : "";
    String target =
        switch (device.kind()) {
          case PLAIN -> device.path() + "(time, n, note)";
          case ALIGNED -> device.path() + "(time, n, note) ALIGNED";
          case TABLE -> "pump(time, line, unit, n, note)";
        };
    return rows.stream()
        .map(row -> "(%s, %s%s, '%s')".formatted(row.time(), tags, row.n(), row.note()))
        .collect(Collectors.joining(", ", "INSERT INTO " + target + " VALUES ", ""));
  }
}
