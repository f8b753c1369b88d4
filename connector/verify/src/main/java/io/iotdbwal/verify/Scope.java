package io.iotdbwal.verify;

import io.iotdbwal.client.apply.Device;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * What one topic holds: a tree database or a table.
 *
 * @param table null in the tree model
 */
public record Scope(String database, @Nullable String table) {
  static final Comparator<Scope> BY_NAME =
      Comparator.comparing(Scope::database)
          .thenComparing(Scope::table, Comparator.nullsFirst(Comparator.naturalOrder()));

  static Scope of(Device device) {
    return new Scope(device.database(), device.table());
  }

  @Override
  public String toString() {
    return table == null ? database : database + "." + table;
  }
}
