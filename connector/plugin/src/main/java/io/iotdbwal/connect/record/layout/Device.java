package io.iotdbwal.connect.record.layout;

import io.iotdbwal.change.Column;
import io.iotdbwal.change.Insert;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The device that a row belongs to: a path, or a table and tags. Tags are read when first used. */
public final class Device {
  private final Insert insert;
  private final int row;
  private @Nullable Map<String, String> tags;
  private @Nullable String key;
  private long tagBytes = -1;

  public Device(Insert insert, int row) {
    this.insert = insert;
    this.row = row;
  }

  /** Whether this belongs to the table model. */
  public boolean table() {
    return insert.table();
  }

  /** The table's name, or the device's path. */
  public String target() {
    return insert.target();
  }

  /** The tags that are not null, in the order of their columns. */
  public Map<String, String> tags() {
    if (tags == null) {
      tags = table() ? readTags() : Map.of();
    }
    return tags;
  }

  /** The size of the tags' values, which is known without loading them. */
  public long tagBytes() {
    if (tagBytes < 0) {
      tagBytes = 0;
      for (int i = 0; table() && i < insert.columns().size(); i++) {
        if (insert.columns().get(i).category() == Column.Category.TAG) {
          tagBytes += insert.length(row, i);
        }
      }
    }
    return tagBytes;
  }

  /** A text that is the same for all rows of this device, and for no other. */
  String key() {
    if (key == null) {
      key = table() ? tableKey() : target();
    }
    return key;
  }

  private Map<String, String> readTags() {
    Map<String, String> found = new LinkedHashMap<>();
    for (int i = 0; i < insert.columns().size(); i++) {
      Column column = insert.columns().get(i);
      Object value = column.category() == Column.Category.TAG ? insert.value(row, i) : null;
      if (value != null) {
        // Only a damaged entry has a tag that is not text.
        String text =
            value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString();
        found.put(column.name(), text);
      }
    }
    return found;
  }

  /** Sorted by name, since one device's inserts may list its tags in any order. */
  private String tableKey() {
    StringBuilder text = new StringBuilder();
    escape(target(), text);
    for (Map.Entry<String, String> tag : new TreeMap<>(tags()).entrySet()) {
      escape(tag.getKey(), text.append(','));
      escape(tag.getValue(), text.append('='));
    }
    return text.toString();
  }

  private static void escape(String text, StringBuilder into) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == ',' || c == '=' || c == '\\') {
        into.append('\\');
      }
      into.append(c);
    }
  }
}
