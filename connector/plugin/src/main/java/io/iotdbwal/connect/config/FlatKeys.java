package io.iotdbwal.connect.config;

import static io.iotdbwal.connect.config.ConnectorConfig.raw;

import io.iotdbwal.connect.config.RiskySettings.Risk;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How {@code record.format=flat} depends on other settings. The settings need not be valid. */
final class FlatKeys {
  static final String FLAT = Keys.RECORD_FORMAT + "=flat";

  private FlatKeys() {}

  static boolean isFlat(Map<String, String> settings) {
    return raw(settings, Keys.RECORD_FORMAT, "").equalsIgnoreCase("flat");
  }

  /** Null in the other formats, where deletes share the topics of inserts. */
  static @Nullable String deletesTopic(Map<String, String> settings) {
    return isFlat(settings) ? raw(settings, Keys.TOPIC_PREFIX, "iotdb") + "-deletes" : null;
  }

  /** What is refused, by key. */
  static Map<String, String> conflicts(Map<String, String> settings) {
    Map<String, String> problems = new LinkedHashMap<>();
    String topic = deletesTopic(settings);
    if (topic == null) {
      return problems;
    }
    if (raw(settings, Keys.RECORD_COLUMNS, "").equalsIgnoreCase("table")) {
      problems.put(
          Keys.RECORD_COLUMNS,
          "Under %s, an upsert sink would write the added nulls over stored values. Set %s=insert"
              .formatted(FLAT, Keys.RECORD_COLUMNS));
    }
    for (String key : ConnectorConfig.keysNaming(topic, settings)) {
      problems.put(key, "Under %s, deletes go to %s. Choose another topic".formatted(FLAT, topic));
    }
    return problems;
  }

  /** What works, but does less than its name suggests. */
  static List<Risk> risks(Map<String, String> settings) {
    List<Risk> risks = new ArrayList<>();
    if (!isFlat(settings)) {
      return risks;
    }
    if (!raw(settings, Keys.RECORD_KEY, "").isEmpty()) {
      risks.add(
          new Risk(
              false,
              "%s has no effect, since under %s an insert's key is its device and time"
                  .formatted(Keys.RECORD_KEY, FLAT),
              "Remove " + Keys.RECORD_KEY));
    }
    // The workers in config/ have StringConverter, and a connector cannot see its worker's.
    if (raw(settings, "key.converter", "String").matches("(.*\\.)?String(Converter)?")) {
      risks.add(
          new Risk(
              false,
              "Under %s, keys are structs, and no sink can read one that StringConverter wrote"
                  .formatted(FLAT),
              "Name a key.converter for structs in the connector's settings, such as"
                  + " org.apache.kafka.connect.json.JsonConverter"));
    }
    return risks;
  }
}
