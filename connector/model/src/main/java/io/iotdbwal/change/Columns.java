package io.iotdbwal.change;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** The columns of an insert. Cheap as a cache key: its hash is computed once. */
public final class Columns extends AbstractList<Column> implements RandomAccess {
  private final Column[] columns;
  private final int hash;

  public Columns(Column... columns) {
    this.columns = columns.clone();
    this.hash = Arrays.hashCode(columns);
  }

  @Override
  public Column get(int index) {
    return columns[index];
  }

  @Override
  public int size() {
    return columns.length;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return super.equals(other);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
