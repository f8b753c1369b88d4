package io.iotdbwal.catalog;

import io.iotdbwal.change.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table.
 *
 * @param columns in the table's order, with the time column
 * @param ttlMillis the TTL in force, or null if rows never expire
 */
public record Table(String database, String name, List<Column> columns, @Nullable Long ttlMillis) {
  /** The names of one category's columns, in the table's order. */
  public List<String> names(Column.Category category) {
    return columns.stream().filter(each -> each.category() == category).map(Column::name).toList();
  }
}
