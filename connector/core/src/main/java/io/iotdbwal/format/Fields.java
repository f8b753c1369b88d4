package io.iotdbwal.format;

import io.iotdbwal.change.DataType;
import java.io.IOException;
import java.util.Arrays;

/**
 * Checks and passes the fields that several kinds of entry share. No length read decides an
 * allocation.
 */
final class Fields {
  /** Far above any name that IoTDB accepts, so that a damaged length is noticed as such. */
  private static final int MAX_NAME = 1 << 20;

  private final EntryStream in;
  private DataType[] types = new DataType[16];

  Fields(EntryStream in) {
    this.in = in;
  }

  int count(String what) throws IOException {
    return atLeast(0, in.i32(), what);
  }

  int varCount(String what) throws IOException {
    return atLeast(0, Bytes.unzigzag(uvar()), what);
  }

  boolean bool(String what) throws IOException {
    byte value = in.i8();
    if (value != Grammar.FALSE && value != Grammar.TRUE) {
      throw new CorruptWalException(what + " is " + value + ", not a boolean");
    }
    return value == Grammar.TRUE;
  }

  /** Returns the name's length. */
  int name() throws IOException {
    int length = count("a name's length");
    name(length);
    return length;
  }

  void varName() throws IOException {
    name(varCount("a name's length"));
  }

  void nullableVarString() throws IOException {
    in.skip(Math.max(0, atLeast(Grammar.NULL_LENGTH, Bytes.unzigzag(uvar()), "a string's length")));
  }

  void nullableString(String what) throws IOException {
    in.skip(Math.max(0, atLeast(Grammar.NULL_LENGTH, in.i32(), what)));
  }

  int segmentCount() throws IOException {
    return atLeast(1, uvar(), "a device's segment count");
  }

  /** Returns the number of its segments. */
  int deviceId() throws IOException {
    int segments = segmentCount();
    for (int i = segments; i > 0; i--) {
      nullableVarString();
    }
    return segments;
  }

  DataType schema() throws IOException {
    name();
    DataType type = TypeCodes.of(in.i8());
    in.skip(Grammar.ENCODING_AND_COMPRESSOR_BYTES);
    for (long i = Grammar.STRINGS_PER_PROPERTY * count("a property count"); i > 0; i--) {
      nullableString("a property's length");
    }
    return type;
  }

  /** Passes a counted list of schemas, whose types are then known to {@link #type}. */
  int schemas() throws IOException {
    int columns = count("a column count");
    for (int i = 0; i < columns; i++) {
      setType(i, schema());
    }
    return columns;
  }

  void setType(int column, DataType type) {
    if (column == types.length) {
      types = Arrays.copyOf(types, 2 * column);
    }
    types[column] = type;
  }

  DataType type(int column) {
    return types[column];
  }

  /** Passes values that each have {@code extra} bytes after them. */
  void values(DataType type, int count, int extra) throws IOException {
    if (!type.variableWidth()) {
      in.skip((long) count * (type.width() + extra));
      return;
    }
    for (int i = 0; i < count; i++) {
      in.skip((long) count("a value's length") + extra);
    }
  }

  private void name(int length) throws IOException {
    if (length > MAX_NAME) {
      throw new CorruptWalException("a name's length is " + length);
    }
    in.skip(length);
  }

  private int uvar() throws IOException {
    int value = 0;
    for (int shift = 0; shift < Integer.SIZE; shift += Grammar.VARINT_BITS) {
      byte next = in.i8();
      value |= (next & Grammar.VARINT_MASK) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw new CorruptWalException("a varint has more than five bytes");
  }

  private static int atLeast(int least, int value, String what) throws CorruptWalException {
    if (value < least) {
      throw new CorruptWalException(what + " is " + value);
    }
    return value;
  }
}
