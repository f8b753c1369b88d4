package io.iotdbwal.sink;

import io.iotdbwal.client.apply.FieldType;
import java.time.LocalDate;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The types of columns, and how their values are sent as elements of arrays. */
enum SqlType {
  BOOLEAN("BOOLEAN", "bool", Boolean[]::new),
  INT32("INTEGER", "int4", Integer[]::new),
  INT64("BIGINT", "int8", Long[]::new),
  FLOAT("REAL", "float4", Float[]::new),
  DOUBLE("DOUBLE PRECISION", "float8", Double[]::new),
  STRING("TEXT", "text", String[]::new),
  BYTES("BYTEA", "bytea", byte[][]::new),
  DATE("DATE", "int4", Integer[]::new),
  UUID("UUID", "text", String[]::new);

  final String sql;
  final String element;

  @SuppressWarnings("ImmutableEnumChecker") // An array's constructor has no state.
  private final IntFunction<Object[]> arrays;

  SqlType(String sql, String element, IntFunction<Object[]> arrays) {
    this.sql = sql;
    this.element = element;
    this.arrays = arrays;
  }

  /** The column type for a cell. Text with a NUL, which PostgreSQL refuses, is stored as bytes. */
  static SqlType of(FieldType type, @Nullable Object value) {
    return switch (type) {
      case BOOLEAN -> BOOLEAN;
      case INT32 -> INT32;
      case INT64, TIMESTAMP -> INT64;
      case FLOAT -> FLOAT;
      case DOUBLE -> DOUBLE;
      case TEXT, STRING -> value instanceof String text && text.indexOf(0) >= 0 ? BYTES : STRING;
      case DATE -> DATE;
      case BLOB, OBJECT -> BYTES;
    };
  }

  /** The array element for a cell's value. */
  Object toElement(Object value) {
    if (this == DATE && value instanceof LocalDate date) {
      return Math.toIntExact(date.toEpochDay());
    }
    return this == BYTES && value instanceof String text ? SqlText.bytes(text) : value;
  }

  @Nullable Object[] newArray(int length) {
    return arrays.apply(length);
  }

  /** An expression with a row for each element of an array parameter. */
  String unnest() {
    String elements = "unnest(CAST(? AS " + element + "[]))";
    return switch (this) {
      case DATE -> "DATE '1970-01-01' + " + elements;
      case UUID -> "CAST(" + elements + " AS UUID)";
      default -> elements;
    };
  }
}
