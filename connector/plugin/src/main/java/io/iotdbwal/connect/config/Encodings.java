package io.iotdbwal.connect.config;

import io.iotdbwal.io.Text;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * How Connect will write the parts of a record, as far as the connector's own settings show. A task
 * cannot see the worker's converters, or what a transformation will change.
 */
public record Encodings(Encoding key, Encoding value, Encoding header) {
  private static final String STORAGE = "org.apache.kafka.connect.storage.";
  private static final String VALUE_CONVERTER = "value.converter";
  private static final String BYTES = "org.apache.kafka.connect.converters.ByteArrayConverter";

  /** Those of Kafka's own transformations that cannot work on bytes. */
  private static final Pattern READS_FIELDS =
      Pattern.compile("(org\\.apache\\.kafka\\.connect\\.transforms\\.)?(\\w+\\$Value|ValueToKey)");

  /** What a converter writes. */
  public enum Encoding {
    /** A string as UTF-8, with no quotes and no escapes. */
    TEXT,
    JSON,
    JSON_WITH_SCHEMA,
    UNKNOWN
  }

  static Encodings of(Map<String, String> settings) {
    boolean json = writesJson(settings);
    if (!setting(settings, "transforms").isEmpty()) {
      return new Encodings(
          Encoding.UNKNOWN, json ? Encoding.JSON : Encoding.UNKNOWN, Encoding.UNKNOWN);
    }
    return new Encodings(
        ofScalars(settings, "key.converter"),
        json ? Encoding.JSON : ofStructs(settings, VALUE_CONVERTER),
        ofScalars(settings, "header.converter"));
  }

  static boolean writesJson(Map<String, String> settings) {
    return setting(settings, Keys.RECORD_ENCODING).equalsIgnoreCase("json");
  }

  /** What is refused, by key. The settings need not be valid. */
  static Map<String, String> conflicts(Map<String, String> settings) {
    String converter = setting(settings, VALUE_CONVERTER);
    boolean takesBytes = names(converter, BYTES);
    if (writesJson(settings) && !takesBytes) {
      // JsonConverter would publish each value as Base64, and report nothing.
      return Map.of(
          Keys.RECORD_ENCODING,
          "Values are then bytes, which %s would encode again. Set %s=%s, or %s=struct"
              .formatted(
                  converter.isEmpty() ? "the worker's converter" : Text.quote(converter),
                  VALUE_CONVERTER,
                  BYTES,
                  Keys.RECORD_ENCODING));
    }
    for (String name : setting(settings, "transforms").split(",", -1)) {
      String type = setting(settings, "transforms." + name.trim() + ".type");
      if (writesJson(settings) && READS_FIELDS.matcher(type).matches()) {
        return Map.of(
            Keys.RECORD_ENCODING,
            "The transformation %s reads a value's fields. Set %s=struct, and a %s for structs"
                .formatted(Text.quote(name.trim()), Keys.RECORD_ENCODING, VALUE_CONVERTER));
      }
    }
    // A transformation can turn a struct into bytes.
    if (takesBytes && !writesJson(settings) && setting(settings, "transforms").isEmpty()) {
      return Map.of(
          VALUE_CONVERTER,
          "ByteArrayConverter cannot write structs. Set %s=json, or another converter"
              .formatted(Keys.RECORD_ENCODING));
    }
    return Map.of();
  }

  private static Encoding ofScalars(Map<String, String> settings, String key) {
    String converter = setting(settings, key);
    boolean text =
        names(converter, STORAGE + "SimpleHeaderConverter")
            || (names(converter, STORAGE + "StringConverter")
                && setting(settings, key + ".converter.encoding").matches("(?i)(UTF-?8)?"));
    return text ? Encoding.TEXT : ofStructs(settings, key);
  }

  private static Encoding ofStructs(Map<String, String> settings, String key) {
    String converter = setting(settings, key);
    if (names(converter, "io.iotdbwal.connect.json.StreamingJsonConverter")) {
      return Encoding.JSON;
    } else if (names(converter, "org.apache.kafka.connect.json.JsonConverter")) {
      boolean bare = setting(settings, key + ".schemas.enable").equalsIgnoreCase("false");
      return bare ? Encoding.JSON : Encoding.JSON_WITH_SCHEMA;
    }
    return Encoding.UNKNOWN;
  }

  /** Connect also takes a class's simple name, with or without its suffix. */
  private static boolean names(String setting, String className) {
    return className.equals(setting)
        || className.endsWith("." + setting)
        || className.endsWith("." + setting + "Converter");
  }

  private static String setting(Map<String, String> settings, String key) {
    return ConnectorConfig.raw(settings, key, "");
  }
}
