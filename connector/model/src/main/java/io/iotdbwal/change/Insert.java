package io.iotdbwal.change;

import org.jspecify.annotations.Nullable;

/** Rows that share a target and columns. Immutable. */
public non-sealed interface Insert extends Change {
  /** Whether this belongs to the table model, and not to the tree model. */
  boolean table();

  /** The table's name, or the device's full path. */
  String target();

  Columns columns();

  @Override
  int rows();

  long time(int row);

  /** Whether the row leaves this cell alone. */
  boolean isNull(int row, int column);

  /** The cell's value, of the Java type that its {@link DataType} names. */
  @Nullable Object value(int row, int column);

  /**
   * The value of a cell of fixed width, unboxed: 0 or 1 for a BOOLEAN, the raw bits of a FLOAT or
   * DOUBLE, and otherwise the number itself. The cell must not be {@link #isNull null}.
   */
  long bits(int row, int column);

  /**
   * A TEXT or STRING cell's bytes as stored, which need not be UTF-8. The cell must not be {@link
   * #isNull null}.
   */
  byte[] textBytes(int row, int column);

  /** The size of the cell's value in bytes, with text as UTF-8. 0 for a null. */
  int length(int row, int column);
}
