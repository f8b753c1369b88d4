package io.iotdbwal.client.apply;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Rows of any format: a {@code row} record has one, a {@code tablet} has several, and a {@code
 * point} has one with at most one field or attribute.
 */
public final class Insert implements Change {
  /** A column's cells, one for each row. */
  record Column(String name, @Nullable FieldType type, List<@Nullable Object> cells) {}

  private final Source source;
  private final List<Device> devices;
  private final long[] times;
  private final List<Column> fields;
  private final List<String> fieldNames;
  private final List<Column> attributes;

  Insert(
      Source source,
      List<Device> devices,
      long[] times,
      List<Column> fields,
      List<Column> attributes) {
    this.source = source;
    this.devices = devices;
    this.times = times;
    this.fields = fields;
    this.attributes = attributes;
    List<String> names = new ArrayList<>(fields.size());
    fields.forEach(field -> names.add(field.name()));
    fieldNames = Collections.unmodifiableList(names);
  }

  @Override
  public Source source() {
    return source;
  }

  @Override
  public String database() {
    return devices.get(0).database();
  }

  @Override
  public @Nullable String table() {
    return devices.get(0).table();
  }

  /** The number of rows, at least 1. */
  public int rows() {
    return times.length;
  }

  public Device device(int row) {
    return devices.get(row);
  }

  public long time(int row) {
    return times[row];
  }

  /** The names of the fields, which the tree model calls measurements. */
  public List<String> fields() {
    return fieldNames;
  }

  /** The type of one of {@link #fields()}, or null if the record has neither types nor a schema. */
  public @Nullable FieldType type(int field) {
    return fields.get(field).type();
  }

  /**
   * A cell's new value, or null if the insert leaves the cell alone.
   *
   * <p>If the field has a {@link #type}, that decides the value's class. Do not change a {@code
   * byte[]}. Otherwise the value is a Boolean, a Long, a Double or a String, as JSON has it: a DATE
   * is then a number of days, a BLOB is Base64, and NaN and the infinities are strings.
   */
  public @Nullable Object value(int row, int field) {
    return fields.get(field).cells().get(row);
  }

  /** The attributes that a row sets on its device. A null value clears the attribute. */
  public Map<String, @Nullable String> attributes(int row) {
    Objects.checkIndex(row, rows());
    if (attributes.isEmpty()) {
      return Collections.emptyMap();
    }
    Map<String, @Nullable String> named = new LinkedHashMap<>();
    attributes.forEach(column -> named.put(column.name(), (String) column.cells().get(row)));
    return Collections.unmodifiableMap(named);
  }

  @Override
  public String toString() {
    return "Insert of " + rows() + " rows with " + fieldNames + " from " + source;
  }
}
