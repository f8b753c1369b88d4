package io.iotdbwal.connect.json;

import java.io.IOException;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** One field of a struct's schema, with the JSON that is the same from record to record. */
final class Member {
  /** Bounds what the members of all cached schemas keep alive. */
  private static final int LONGEST_KEPT = 100;

  final Field field;

  /** The type that says all about how to write a value, if there is one. */
  final Schema.@Nullable Type plainType;

  /** All that comes before the value: a comma, the name and a colon. */
  final Snippet prefix;

  private @Nullable String lastText;

  /** The prefix and {@link #lastText}, once that has come twice in a row. */
  private @Nullable Snippet repeated;

  Member(Field field, Schema.@Nullable Type plainType, Snippet prefix) {
    this.field = field;
    this.plainType = plainType;
    this.prefix = prefix;
  }

  /** Writes the prefix and a text. Most texts, such as a row's origin, are the last record's. */
  @SuppressWarnings("ReferenceEquality") // An equal text that is missed is only written anew.
  void write(JsonOutput out, String text) throws IOException {
    if (text == lastText && repeated != null) {
      out.write(repeated);
      return;
    }
    int start = out.size();
    out.write(prefix);
    out.text(text);
    repeated = text == lastText ? new Snippet(out.copyFrom(start)) : null;
    lastText = text.length() <= LONGEST_KEPT ? text : null;
  }
}
