package io.iotdbwal.format;

import io.iotdbwal.change.DataType;

/** The byte that stands for each data type in the log. */
final class TypeCodes {
  private TypeCodes() {}

  static DataType of(int code) throws CorruptWalException {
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
      default -> throw new CorruptWalException("unknown data type " + code);
    };
  }
}
