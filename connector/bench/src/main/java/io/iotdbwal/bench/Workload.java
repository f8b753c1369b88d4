package io.iotdbwal.bench;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Rows of DOUBLE columns, inserted round-robin over the devices. Each value is computed from its
 * device, time and column, so the expected checksum is independent of the readers that it checks.
 *
 * @param table whether the rows go into a table with the device as its tag, not into a tree
 * @param fullPrecision whether values have all the digits of a double, and not two decimals
 */
record Workload(
    String name,
    boolean table,
    int columns,
    int rowsPerInsert,
    int inserts,
    int devices,
    boolean fullPrecision) {
  static final int DEVICES = 100;
  static final int TABLET_ROWS = 100;
  static final String TABLE = "readings";
  static final String TAG = "device";
  static final long FIRST_TIME = 1_767_225_600_000L;
  static final long TIME_STEP = 1000;

  Workload(String name, boolean table, int columns, int rowsPerInsert, int inserts) {
    this(name, table, columns, rowsPerInsert, inserts, DEVICES, false);
  }

  /** Aligned tablets of 100 rows and 10 columns. */
  static Workload tablets(String name, int rows) {
    return new Workload(name, false, 10, TABLET_ROWS, Math.max(1, rows / TABLET_ROWS));
  }

  static Workload singleRows(String name, int rows) {
    return new Workload(name, false, 10, 1, Math.max(1, rows));
  }

  static Workload wideTable(String name, int rows) {
    return new Workload(name, true, 200, TABLET_ROWS, Math.max(1, rows / TABLET_ROWS));
  }

  /**
   * A sensor's reading, with no pattern to compress. It has two decimals, from 0 to 99.99. At full
   * precision it lies between 100 and 128, where six of seven doubles need 17 digits.
   */
  double value(int device, long time, int column) {
    long hash = (time * 1_000_003 + device * 1009L + column) * 0x9E3779B97F4A7C15L;
    hash = (hash ^ (hash >>> 32)) * 0xD6E8FEB86659FD93L;
    return fullPrecision
        ? 100 + 28 * 0x1p-53 * (hash >>> 11)
        : (((hash >>> 32) * 10_000) >>> 32) / 100.0;
  }

  Workload over(int otherDevices) {
    return new Workload(name, table, columns, rowsPerInsert, inserts, otherDevices, fullPrecision);
  }

  Workload atFullPrecision() {
    return new Workload(name, table, columns, rowsPerInsert, inserts, devices, true);
  }

  Workload inTable() {
    return new Workload(name, true, columns, rowsPerInsert, inserts, devices, fullPrecision);
  }

  long rows() {
    return (long) inserts * rowsPerInsert;
  }

  String database() {
    return table ? name : "root." + name;
  }

  String topic(String prefix) {
    return prefix + "." + database() + (table ? "." + TABLE : "");
  }

  List<String> columnNames() {
    return IntStream.range(0, columns).mapToObj(i -> "s" + i).toList();
  }

  int device(int insert) {
    return insert % devices;
  }

  /** The device's path, or its tag in a table. */
  String deviceName(int device) {
    return (table ? "d" : database() + ".d") + device;
  }

  long time(int insert, int row) {
    return FIRST_TIME + ((long) (insert / devices) * rowsPerInsert + row) * TIME_STEP;
  }

  /** The insert that holds a row. */
  int insertOf(String deviceName, long time) {
    int device = Integer.parseInt(deviceName.substring(deviceName.lastIndexOf('d') + 1));
    return (int) ((time - FIRST_TIME) / TIME_STEP / rowsPerInsert) * devices + device;
  }

  /** From this insert on, the formula gives only times after all of the workload's own. */
  int firstLaterInsert() {
    return (inserts + devices - 1) / devices * devices;
  }

  Tally expected() {
    return expected(0, inserts);
  }

  Tally expected(int from, int to) {
    Tally tally = new Tally();
    List<String> names = columnNames();
    for (int insert = from; insert < to; insert++) {
      int device = device(insert);
      String name = deviceName(device);
      for (int row = 0; row < rowsPerInsert; row++) {
        long time = time(insert, row);
        long key = tally.row(name, time);
        for (int column = 0; column < columns; column++) {
          tally.add(Tally.cell(key, names.get(column).hashCode(), value(device, time, column)));
        }
      }
    }
    return tally;
  }
}
