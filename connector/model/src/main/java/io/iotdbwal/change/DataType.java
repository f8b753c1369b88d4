package io.iotdbwal.change;

/** IoTDB's value types, with the Java type that {@link Insert#value} gives for each. */
public enum DataType {
  /** {@code Boolean}. */
  BOOLEAN(1),
  /** {@code Integer}. */
  INT32(4),
  /** {@code Long}. */
  INT64(8),
  /** {@code Float}. */
  FLOAT(4),
  /** {@code Double}. */
  DOUBLE(8),
  /** {@code String}. */
  TEXT(0),
  /** {@code Long}, in the cluster's time unit. */
  TIMESTAMP(8),
  /** {@code Integer}, as yyyymmdd. */
  DATE(4),
  /** {@code byte[]}. */
  BLOB(0),
  /** {@code String}. */
  STRING(0),
  /** {@code byte[]}: IoTDB's reference to the object, not its content. */
  OBJECT(0);

  private final int width;

  DataType(int width) {
    this.width = width;
  }

  /** The bytes of one value, or 0 if values differ in size. */
  public int width() {
    return width;
  }

  /** Whether values differ in size. */
  public boolean variableWidth() {
    return width == 0;
  }

  /** The value that {@link Insert#bits} stands for. The type must have a fixed width. */
  public Object box(long bits) {
    return switch (this) {
      case BOOLEAN -> bits != 0;
      case INT32, DATE -> (int) bits;
      case INT64, TIMESTAMP -> bits;
      case FLOAT -> Float.intBitsToFloat((int) bits);
      case DOUBLE -> Double.longBitsToDouble(bits);
      case TEXT, STRING, BLOB, OBJECT -> throw new IllegalStateException(this + " has no bits");
    };
  }
}
