package io.iotdbwal.format;

import org.jspecify.annotations.Nullable;

/** IoTDB's value types, with the Java type that {@link Insert#value} gives for each. */
public enum DataType {
  /** {@code Boolean}. */
  BOOLEAN(0, 1),
  /** {@code Integer}. */
  INT32(1, 4),
  /** {@code Long}. */
  INT64(2, 8),
  /** {@code Float}. */
  FLOAT(3, 4),
  /** {@code Double}. */
  DOUBLE(4, 8),
  /** {@code String}. */
  TEXT(5, 0),
  /** {@code Long}, in the cluster's time unit. */
  TIMESTAMP(8, 8),
  /** {@code Integer}, as yyyymmdd. */
  DATE(9, 4),
  /** {@code byte[]}. */
  BLOB(10, 0),
  /** {@code String}. */
  STRING(11, 0),
  /** {@code byte[]}: IoTDB's reference to the object, not its content. */
  OBJECT(12, 0);

  private static final @Nullable DataType[] BY_CODE = new DataType[13];

  static {
    for (DataType type : values()) {
      BY_CODE[type.code] = type;
    }
  }

  private final int code;

  /** Bytes of one value, or 0 if each value starts with its length. */
  final int width;

  DataType(int code, int width) {
    this.code = code;
    this.width = width;
  }

  /** Whether values differ in size. */
  public boolean variableWidth() {
    return width == 0;
  }

  static DataType of(int code) throws CorruptWalException {
    DataType type = code >= 0 && code < BY_CODE.length ? BY_CODE[code] : null;
    if (type == null) {
      throw new CorruptWalException("unknown data type " + code);
    }
    return type;
  }
}
