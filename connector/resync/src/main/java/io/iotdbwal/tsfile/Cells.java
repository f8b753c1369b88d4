package io.iotdbwal.tsfile;

import io.iotdbwal.change.DataType;
import io.iotdbwal.change.Insert;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One column's cells, unboxed. Each has a type of its own, since a series' type can be altered. */
final class Cells {
  private static final DataType[] TYPES = DataType.values();
  private static final byte NULL = 0;
  private static final byte[][] NO_BYTES = {};

  /** {@link #NULL}, or one more than the type's ordinal. */
  private byte[] types;

  private long[] bits;
  private byte[][] bytes = NO_BYTES;

  Cells(int capacity) {
    types = new byte[capacity];
    bits = new long[capacity];
  }

  @SuppressWarnings("EnumOrdinal") // Never stored.
  void set(int index, DataType type, long value) {
    types[index] = (byte) (type.ordinal() + 1);
    bits[index] = value;
  }

  void set(int index, DataType type, byte[] value) {
    if (bytes.length == 0) {
      bytes = new byte[types.length][];
    }
    set(index, type, value.length);
    bytes[index] = value;
  }

  /** Takes an insert's cell, which must not be null. */
  void set(int index, Insert insert, int row, int column) {
    DataType type = insert.columns().get(column).type();
    if (!type.variableWidth()) {
      set(index, type, insert.bits(row, column));
    } else if (type == DataType.TEXT || type == DataType.STRING) {
      set(index, type, insert.textBytes(row, column));
    } else {
      set(index, type, (byte[]) Objects.requireNonNull(insert.value(row, column)));
    }
  }

  /** Takes another column's cell, which must not be null. */
  void set(int index, Cells other, int otherIndex) {
    DataType type = other.type(otherIndex);
    if (type.variableWidth()) {
      set(index, type, other.bytes[otherIndex]);
    } else {
      set(index, type, other.bits[otherIndex]);
    }
  }

  boolean isNull(int index) {
    return types[index] == NULL;
  }

  /** The cell must not be null. */
  DataType type(int index) {
    return TYPES[types[index] - 1];
  }

  boolean hasSameType(int index, int other) {
    return types[index] == types[other];
  }

  /** Whether any cell may be of variable width. */
  boolean hasBytes() {
    return bytes.length > 0;
  }

  int length(int index) {
    if (isNull(index)) {
      return 0;
    }
    return type(index).variableWidth() ? (int) bits[index] : type(index).width();
  }

  /** As {@link Insert#bits} gives them. */
  long bits(int index) {
    return bits[index];
  }

  byte[] copyOfBytes(int index) {
    return bytes[index].clone();
  }

  @Nullable Object value(int index) {
    if (isNull(index)) {
      return null;
    }
    return switch (type(index)) {
      case TEXT, STRING -> new String(bytes[index], StandardCharsets.UTF_8);
      case BLOB, OBJECT -> copyOfBytes(index);
      default -> type(index).box(bits[index]);
    };
  }

  void resize(int capacity) {
    types = Arrays.copyOf(types, capacity);
    bits = Arrays.copyOf(bits, capacity);
    bytes = hasBytes() ? Arrays.copyOf(bytes, capacity) : NO_BYTES;
  }

  /** Closes the gap from {@code from} to before {@code to}, among the first {@code size} cells. */
  void remove(int from, int to, int size) {
    System.arraycopy(types, to, types, from, size - to);
    System.arraycopy(bits, to, bits, from, size - to);
    if (hasBytes()) {
      System.arraycopy(bytes, to, bytes, from, size - to);
      Arrays.fill(bytes, size - (to - from), size, null);
    }
  }
}
