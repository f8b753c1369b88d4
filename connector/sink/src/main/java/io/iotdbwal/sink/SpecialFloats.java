package io.iotdbwal.sink;

import com.fasterxml.jackson.core.type.TypeReference;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Restores the NaNs, infinities and negative zeros that a header lists, since {@code JsonConverter}
 * reads them as zero.
 */
final class SpecialFloats {
  static final String HEADER = "iotdbwal.special_floats";

  private SpecialFloats() {}

  /** {@code header} is whatever the header converter has made of it. */
  static byte[] restore(byte[] json, Object header) {
    Map<String, Object> root = RecordJson.parse(json);
    Map<String, Object> record = RecordJson.payload(root);
    List<?> notes =
        header instanceof List<?> parsed
            ? parsed
            : Json.parse(RecordJson.of(header), new TypeReference<List<Object>>() {});
    for (Object each : notes) {
      Map<String, Object> note = RecordJson.object(each);
      Double value = Double.valueOf(String.valueOf(note.get("value")));
      if (record.get("values") == null) {
        record.put("FLOAT".equals(record.get("type")) ? "value_float" : "value_double", value);
      } else {
        String column = String.valueOf(note.get("column"));
        set(
            RecordJson.object(record.get("values")),
            header instanceof List ? unescape(column) : column,
            Integer.parseInt(String.valueOf(note.get("row"))),
            value);
      }
    }
    return Json.bytes(root);
  }

  /** {@code SimpleHeaderConverter} parses the JSON, but leaves the escapes in its strings. */
  private static String unescape(String text) {
    return Json.parse(SqlText.bytes('"' + text + '"'), new TypeReference<String>() {});
  }

  @SuppressWarnings("unchecked") // A JSON array takes any value.
  private static void set(Map<String, Object> values, String column, int row, Double value) {
    if (!values.containsKey(column)) {
      throw new IllegalArgumentException(
          "The header %s names the column %s, which the record lacks. Set"
                  .formatted(HEADER, Json.quote(column))
              + " header.converter=org.apache.kafka.connect.storage.StringConverter in this sink");
    }
    if (values.get(column) instanceof List<?> cells) {
      ((List<@Nullable Object>) cells).set(row, value);
    } else {
      values.put(column, value);
    }
  }
}
