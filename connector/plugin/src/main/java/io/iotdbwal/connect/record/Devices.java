package io.iotdbwal.connect.record;

import io.iotdbwal.change.Column;
import io.iotdbwal.change.Insert;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** What tells the devices of a table apart. */
final class Devices {
  private Devices() {}

  /** The row's tags that are not null. */
  static Map<String, String> tags(Insert insert, int row) {
    Map<String, String> tags = new LinkedHashMap<>();
    for (int i = 0; i < insert.columns().size(); i++) {
      Column column = insert.columns().get(i);
      Object value = column.category() == Column.Category.TAG ? insert.value(row, i) : null;
      if (value != null) {
        // Only a damaged entry has a tag that is not text.
        String text =
            value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString();
        tags.put(column.name(), text);
      }
    }
    return tags;
  }

  /** Sorted by name, since one device's inserts may list its tags in any order. */
  static String key(String table, Map<String, String> tags) {
    StringBuilder key = new StringBuilder();
    escape(table, key);
    for (Map.Entry<String, String> tag : new TreeMap<>(tags).entrySet()) {
      escape(tag.getKey(), key.append(','));
      escape(tag.getValue(), key.append('='));
    }
    return key.toString();
  }

  private static void escape(String text, StringBuilder key) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == ',' || c == '=' || c == '\\') {
        key.append('\\');
      }
      key.append(c);
    }
  }
}
