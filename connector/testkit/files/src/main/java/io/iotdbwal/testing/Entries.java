package io.iotdbwal.testing;

/** Entries for {@link WalWriter}. Inserts go to {@link #DEVICE}, and are told apart by time. */
public final class Entries {
  public static final String DEVICE = "root.sg.d1";
  public static final long NO_INDEX = -1;
  public static final int INT64 = 2;
  public static final int TEXT = 5;
  public static final int BLOB = 10;

  private Entries() {}

  /** The index field of a request's last fragment, as 2.0.12 writes it. */
  public static long last(long index) {
    return index == NO_INDEX ? Long.MIN_VALUE : index | Long.MIN_VALUE;
  }

  public static Wire header(int type, int nodeType, long index) {
    return new Wire().i8(type).i64(1).i16(nodeType).i64(index);
  }

  public static byte[] separator() {
    return new Wire().i8(9).i64(-1).i16(97).i64(NO_INDEX).bytes();
  }

  /** One row whose {@code s1} equals its time. */
  public static byte[] row(long index, long time) {
    return rowOf(index, time, "s1", INT64).i64(time).i8(0).bytes();
  }

  /** One row with a BLOB in {@code image}. */
  public static byte[] blobRow(long index, long time, byte[] blob) {
    return rowOf(index, time, "image", BLOB).bin(blob).i8(0).bytes();
  }

  /** Rows at consecutive times, whose {@code s1} equals their time. */
  public static byte[] tablet(long index, long firstTime, int rows) {
    Wire times = new Wire();
    for (int row = 0; row < rows; row++) {
      times.i64(firstTime + row);
    }
    Wire head = header(5, 13, index).str(DEVICE).i32(1).schema("s1", INT64).i32(rows);
    return head.raw(times.bytes()).i8(0).raw(times.bytes()).i8(0).bytes();
  }

  public static byte[] treeDelete(long index, String path, long from, long to) {
    return header(6, 44, index).i32(1).str(path).i64(from).i64(to).bytes();
  }

  /** A delete of times 0 to 5 from table {@code t}, without a database name after it. */
  public static byte[] tableDelete(long index, Wire predicate, String... columns) {
    Wire entry = header(11, 2003, index).zvar(1).i8(0).i64(0).i64(5).vstr("t");
    entry.raw(predicate.bytes()).zvar(columns.length);
    for (String column : columns) {
      entry.vstr(column);
    }
    return entry.bytes();
  }

  /** A snapshot of one series, as 2.0.1-beta writes it. */
  public static byte[] snapshot(int rows) {
    Wire entry = new Wire().i8(10).i64(1).i8(0).raw(new byte[52]).i32(1).deviceId("root.sg", "d1");
    entry.i8(0).i32(1).str("s1").schema("s1", INT64).i8(INT64).i32(rows);
    return entry.raw(new byte[16 * rows]).bytes();
  }

  private static Wire rowOf(long index, long time, String column, int type) {
    return header(4, 14, index).i64(time).str(DEVICE).i32(1).schema(column, type).i8(type);
  }
}
