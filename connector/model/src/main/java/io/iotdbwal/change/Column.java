package io.iotdbwal.change;

/** One column of an insert. Every measurement of the tree model is a field. */
public record Column(String name, DataType type, Category category) {
  /** The table model's kinds of column. */
  public enum Category {
    TAG,
    ATTRIBUTE,
    TIME,
    FIELD
  }
}
