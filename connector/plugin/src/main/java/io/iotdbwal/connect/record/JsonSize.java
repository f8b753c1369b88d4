package io.iotdbwal.connect.record;

import org.jspecify.annotations.Nullable;

/**
 * Upper bounds on what {@code JsonConverter} writes. Connect fails a task for good on a record that
 * is too large, so sizes must be known before conversion. JSON is the bulkiest usual encoding.
 */
final class JsonSize {
  /** The longest number, in quotes, and the punctuation around a field. */
  static final int SCALAR = 30;

  /** A field's entry in the schema, short of its name. A date's is the longest. */
  static final int SCHEMA_FIELD = 50;

  static final int SCHEMA_DATE_FIELD = 110;

  /** The envelope and {@code source}, their schemas, and Kafka's own framing. */
  static final int ENVELOPE = 2048;

  private JsonSize() {}

  static long of(@Nullable Object value) {
    if (value instanceof String text) {
      long size = 2;
      for (int i = 0; i < text.length(); i++) {
        char c = text.charAt(i);
        if (c < 0x20 || Character.isSurrogate(c)) {
          size += c == '\n' || c == '\r' || c == '\t' ? 2 : 6;
        } else {
          size += c == '"' || c == '\\' ? 2 : c < 0x80 ? 1 : c < 0x800 ? 2 : 3;
        }
      }
      return size;
    }
    return value instanceof byte[] bytes ? ofBase64(bytes.length) : 0;
  }

  static long ofBase64(long length) {
    return 2 + (length + 2) / 3 * 4;
  }
}
