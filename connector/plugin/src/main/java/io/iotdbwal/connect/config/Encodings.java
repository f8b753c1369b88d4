package io.iotdbwal.connect.config;

import java.util.Map;

/**
 * How Connect will write the parts of a record, as far as the connector's own settings show. A task
 * cannot see the worker's converters, or what a transformation will change.
 */
public record Encodings(Encoding key, Encoding value, Encoding header) {
  private static final String STORAGE = "org.apache.kafka.connect.storage.";

  /** What a converter writes. */
  public enum Encoding {
    /** A string as UTF-8, with no quotes and no escapes. */
    TEXT,
    JSON,
    JSON_WITH_SCHEMA,
    UNKNOWN
  }

  static Encodings of(Map<String, String> settings) {
    if (!setting(settings, "transforms").isEmpty()) {
      return new Encodings(Encoding.UNKNOWN, Encoding.UNKNOWN, Encoding.UNKNOWN);
    }
    return new Encodings(
        ofScalars(settings, "key.converter"),
        ofStructs(settings, "value.converter"),
        ofScalars(settings, "header.converter"));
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
