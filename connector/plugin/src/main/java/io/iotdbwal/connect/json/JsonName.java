package io.iotdbwal.connect.json;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.io.SerializedString;

/** A field's name, which is encoded only once. */
public final class JsonName {
  private final String name;

  /** Null for a name with surrogates, which JsonConverter escapes and SerializedString does not. */
  private final @Nullable SerializedString encoded;

  public JsonName(String name) {
    this.name = name;
    boolean surrogates = name.chars().anyMatch(c -> Character.isSurrogate((char) c));
    encoded = surrogates ? null : new SerializedString(name);
  }

  public void write(JsonGenerator out) {
    if (encoded == null) {
      out.writeName(name);
    } else {
      out.writeName(encoded);
    }
  }
}
