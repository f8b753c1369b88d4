package io.iotdbwal.connect.record.layout;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one record, with a cell for each field that its layout was made for. A cell is null,
 * or unboxed as {@link io.iotdbwal.change.Insert#bits} gives it, or an object of {@link
 * CellSchemas}.
 */
public final class Rows {
  private static final Object[] NO_OBJECTS = {};

  private final Device device;
  private final int width;
  private int size;
  private long[] times;
  private long[] bits;
  private boolean[] unboxed;
  private @Nullable Object[] objects = NO_OBJECTS;

  /** {@code device} is that of the first row. {@code capacity} is at least 1, and can grow. */
  public Rows(Device device, int width, int capacity) {
    this.device = device;
    this.width = width;
    times = new long[capacity];
    bits = new long[capacity * width];
    unboxed = new boolean[bits.length];
  }

  /** Of the first row. */
  public Device device() {
    return device;
  }

  public int size() {
    return size;
  }

  /** Adds a row of nulls, and returns its index. */
  public int add(long time) {
    if (size == times.length) {
      times = Arrays.copyOf(times, 2 * size);
      bits = Arrays.copyOf(bits, times.length * width);
      unboxed = Arrays.copyOf(unboxed, bits.length);
      objects = hasObjects() ? Arrays.copyOf(objects, bits.length) : NO_OBJECTS;
    }
    times[size] = time;
    return size++;
  }

  /** Drops the rows from this index on. No row may be added afterwards. */
  public void truncate(int rows) {
    size = rows;
  }

  public void setBits(int row, int field, long value) {
    bits[row * width + field] = value;
    unboxed[row * width + field] = true;
  }

  public void setObject(int row, int field, @Nullable Object value) {
    if (!hasObjects()) {
      objects = new Object[bits.length];
    }
    objects[row * width + field] = value;
    unboxed[row * width + field] = false;
  }

  /** False if every cell is null or unboxed. */
  public boolean hasObjects() {
    return objects.length > 0;
  }

  /** Null if the cell is null or unboxed. */
  public @Nullable Object object(int row, int field) {
    return hasObjects() && !isUnboxed(row, field) ? objects[row * width + field] : null;
  }

  public boolean isNull(int row, int field) {
    return !isUnboxed(row, field) && object(row, field) == null;
  }

  /** The first row, with just these fields. */
  public Rows firstRowWith(int[] fields) {
    Rows kept = new Rows(device, fields.length, 1);
    kept.add(times[0]);
    for (int i = 0; i < fields.length; i++) {
      if (isUnboxed(0, fields[i])) {
        kept.setBits(0, i, bits(0, fields[i]));
      } else {
        kept.setObject(0, i, object(0, fields[i]));
      }
    }
    return kept;
  }

  long time(int row) {
    return times[row];
  }

  boolean isUnboxed(int row, int field) {
    return unboxed[row * width + field];
  }

  long bits(int row, int field) {
    return bits[row * width + field];
  }
}
