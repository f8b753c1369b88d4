package io.iotdbwal.connect.config;

import static io.iotdbwal.connect.config.ConnectorConfig.raw;

import io.iotdbwal.io.Text;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How the uses of IoTDB's catalog depend on other settings. The settings need not be valid. */
final class CatalogKeys {
  private CatalogKeys() {}

  /** Empty without a connection. */
  static Set<CatalogTopic> topics(Map<String, String> settings) {
    Set<CatalogTopic> topics = EnumSet.allOf(CatalogTopic.class);
    if (!ConnectionKeys.connects(settings)) {
      topics.clear();
    } else if (settings.get(Keys.CATALOG_TOPICS) != null) {
      topics.removeIf(each -> !ConnectorConfig.lists(settings, Keys.CATALOG_TOPICS, each.name()));
    }
    return topics;
  }

  static List<String> topicNames(Map<String, String> settings) {
    String prefix = raw(settings, Keys.TOPIC_PREFIX, "iotdb");
    return topics(settings).stream().map(each -> each.topic(prefix)).toList();
  }

  /** What is refused, by key. */
  static Map<String, String> conflicts(Map<String, String> settings) {
    Map<String, String> problems = new LinkedHashMap<>();
    if (raw(settings, Keys.RECORD_COLUMNS, "").equalsIgnoreCase("table")
        && !ConnectionKeys.connects(settings)) {
      problems.put(
          Keys.RECORD_COLUMNS,
          "Only IoTDB knows a table's columns. Set %s, or %s=insert"
              .formatted(Keys.NODE_URLS, Keys.RECORD_COLUMNS));
    }
    for (String topic : topicNames(settings)) {
      for (String key : ConnectorConfig.keysNaming(topic, settings)) {
        problems.put(key, "IoTDB's catalog goes to " + topic + ". Choose another topic");
      }
    }
    return problems;
  }

  /** What works, but does less than its name suggests. */
  static List<RiskySettings.Risk> risks(Map<String, String> settings) {
    List<String> topics = topicNames(settings);
    if (topics.isEmpty() || !raw(settings, Keys.SLOT_MODE, "").equalsIgnoreCase("off")) {
      return List.of();
    }
    return List.of(
        new RiskySettings.Risk(
            false,
            "With no slot to note what was sent to %s, each start sends everything again, and misses"
                    .formatted(Text.quote(topics))
                + " what was dropped while the task was stopped",
            "Set slot.mode=link, or " + Keys.CATALOG_TOPICS + "=none"));
  }
}
