package io.iotdbwal.connect.record;

/** A cell that its schema cannot hold. The message goes after the column's name in a sentence. */
final class InvalidCellException extends Exception {
  private final int column;

  InvalidCellException(int column, String problem) {
    super(problem, null, false, false);
    this.column = column;
  }

  int column() {
    return column;
  }
}
