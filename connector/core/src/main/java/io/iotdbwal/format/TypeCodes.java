package io.iotdbwal.format;

import io.iotdbwal.change.Column.Category;
import io.iotdbwal.change.DataType;
import org.jspecify.annotations.Nullable;

/** The bytes that stand for data types and column categories in the log. */
final class TypeCodes {
  /** The type of a snapshot's list of aligned series. No column has it. */
  static final int VECTOR = 6;

  private TypeCodes() {}

  static Category category(int code) throws CorruptWalException {
    return switch (code) {
      case 0 -> Category.TAG;
      case 1 -> Category.ATTRIBUTE;
      case 2 -> Category.TIME;
      case 3 -> Category.FIELD;
      default -> throw new CorruptWalException("unknown column category " + code);
    };
  }

  static DataType of(int code) throws CorruptWalException {
    DataType type = find(code);
    if (type == null) {
      throw new CorruptWalException("unknown data type " + code);
    }
    return type;
  }

  static @Nullable DataType find(int code) {
    return switch (code) {
      case 0 -> DataType.BOOLEAN;
      case 1 -> DataType.INT32;
      case 2 -> DataType.INT64;
      case 3 -> DataType.FLOAT;
      case 4 -> DataType.DOUBLE;
      case 5 -> DataType.TEXT;
      case 8 -> DataType.TIMESTAMP;
      case 9 -> DataType.DATE;
      case 10 -> DataType.BLOB;
      case 11 -> DataType.STRING;
      case 12 -> DataType.OBJECT;
      default -> null;
    };
  }
}
