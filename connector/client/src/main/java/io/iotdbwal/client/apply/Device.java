package io.iotdbwal.client.apply;

import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A device of either model. Two are equal if IoTDB takes them for the same device.
 *
 * @param table the table, or null in the tree model
 * @param path the path in the tree model, or null in the table model
 * @param tags the tags that are not null, sorted by name
 */
public record Device(
    String database, @Nullable String table, @Nullable String path, Map<String, String> tags) {
  /**
   * Copies the tags.
   *
   * @throws IllegalArgumentException unless there is either a table, or a path without tags
   */
  public Device {
    if ((table == null) == (path == null) || (path != null && !tags.isEmpty())) {
      throw new IllegalArgumentException("A device has either a table and tags, or a path");
    }
    tags = withoutNulls(tags);
  }

  public static Device ofPath(String database, String path) {
    return new Device(database, null, path, Map.of());
  }

  /** A tag whose value is null is left out. */
  public static Device ofTable(String database, String table, Map<String, String> tags) {
    return new Device(database, table, null, tags);
  }

  private static Map<String, String> withoutNulls(Map<String, String> tags) {
    if (tags.isEmpty()) {
      return Map.of();
    }
    Map<String, String> sorted = new TreeMap<>();
    sorted.putAll(tags);
    sorted.values().removeIf(Objects::isNull);
    return Collections.unmodifiableMap(sorted);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (this == other) {
      return true;
    }
    return other instanceof Device that
        && Objects.equals(path, that.path)
        && Objects.equals(table, that.table)
        && database.equals(that.database)
        && tags.equals(that.tags);
  }

  /** A map's own hash is a sum, which is the same for many devices whose tags are numbered. */
  @Override
  public int hashCode() {
    int hash = 31 * database.hashCode() + Objects.hashCode(table == null ? path : table);
    for (String value : tags.values()) {
      hash = hash * 0x01000193 + value.hashCode();
    }
    return hash;
  }
}
