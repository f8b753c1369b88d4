package io.iotdbwal.connect.config;

import static io.iotdbwal.connect.config.ConnectorConfig.raw;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How other settings limit resyncs. The settings need not be valid. */
final class ResyncKeys {
  private ResyncKeys() {}

  static String notificationTopic(Map<String, String> settings) {
    String prefix = raw(settings, Keys.TOPIC_PREFIX, "iotdb");
    return raw(settings, Keys.NOTIFICATION_TOPIC, prefix + "-notifications");
  }

  static boolean notifiesSink(Map<String, String> settings) {
    return ConnectorConfig.lists(settings, Keys.NOTIFICATION_CHANNELS, "sink");
  }

  /** A clause that names the setting, or null if resyncs are possible. */
  static @Nullable String whyNoResync(Map<String, String> settings) {
    if (ConnectorConfig.skips(settings, "insert", "c")) {
      return Keys.SKIPPED_OPERATIONS + " leaves out inserts";
    }
    return is(settings, Keys.REPLICATED_INSERTS, "skip")
        ? Keys.REPLICATED_INSERTS + " is skip, and a TsFile does not say which node took a row"
        : null;
  }

  /** A clause that names the setting, or null if deletes can go before a resync's rows. */
  static @Nullable String whyNoClear(Map<String, String> settings) {
    if (ConnectorConfig.skips(settings, "delete", "d")) {
      return Keys.SKIPPED_OPERATIONS + " leaves out deletes";
    }
    if (FlatKeys.isFlat(settings)) {
      return FlatKeys.FLAT + " keeps no delete in order with the rows";
    }
    return is(settings, Keys.RECORD_KEY, "device")
        ? Keys.RECORD_KEY + "=device keeps no delete in order with the rows"
        : null;
  }

  /** What is refused, by key. */
  static Map<String, String> conflicts(Map<String, String> settings) {
    Map<String, String> problems = new LinkedHashMap<>();
    if (takesSnapshots(settings) && is(settings, Keys.SLOT_MODE, "off")) {
      problems.put(
          Keys.SNAPSHOT_MODE,
          "A snapshot keeps its state in the slot. Set slot.mode=link, or snapshot.mode=no_data");
    } else if (takesSnapshots(settings) && is(settings, Keys.REPLICATED_INSERTS, "skip")) {
      problems.put(
          Keys.SNAPSHOT_MODE,
          "A snapshot needs one owner for each region: under replicated.inserts=skip, a replica's old"
              + " rows could follow another's newer ones. Set replicated.inserts=owner, or"
              + " snapshot.mode=no_data");
    }
    // To Kafka, names that differ only in '.' against '_' are the same.
    String topic = notificationTopic(settings).replace('.', '_');
    if (notifiesSink(settings)
        && Stream.of(ConnectorConfig.gapTopic(settings), ConnectorConfig.heartbeatTopic(settings))
            .anyMatch(other -> other.replace('.', '_').equals(topic))) {
      problems.put(
          Keys.NOTIFICATION_TOPIC,
          "Notifications need a topic apart from gap events and heartbeats");
    }
    String data = raw(settings, Keys.TOPIC_PREFIX, "iotdb") + ".";
    if (notifiesSink(settings)
        && notificationTopic(settings).matches(Pattern.quote(data) + ".+\\..+")) {
      problems.put(
          Keys.NOTIFICATION_TOPIC,
          "A database or table can get a topic of that name. Choose one that does not begin with "
              + data);
    }
    return problems;
  }

  /** What works, but does less than its name suggests. */
  static List<RiskySettings.Risk> risks(Map<String, String> settings) {
    if (takesSnapshots(settings) && ConnectorConfig.skips(settings, "insert", "c")) {
      return List.of(
          new RiskySettings.Risk(
              false,
              "snapshot.mode has no effect, since " + whyNoResync(settings),
              "Set snapshot.mode=no_data"));
    }
    String obstacle = whyNoClear(settings);
    if (obstacle != null
        && (is(settings, Keys.SNAPSHOT_MODE, "when_needed")
            || is(settings, Keys.CLEAR_MODE, "always"))) {
      return List.of(
          new RiskySettings.Risk(
              false,
              "A repair sends rows but no clear, since " + obstacle + ". So lost deletes stay lost",
              FlatKeys.isFlat(settings)
                  ? "For an exact copy, use another record.format"
                  : "For an exact copy, use record.key=region and publish deletes"));
    }
    return List.of();
  }

  private static boolean takesSnapshots(Map<String, String> settings) {
    return is(settings, Keys.SNAPSHOT_MODE, "initial")
        || is(settings, Keys.SNAPSHOT_MODE, "when_needed");
  }

  private static boolean is(Map<String, String> settings, String key, String value) {
    return raw(settings, key, "").equalsIgnoreCase(value);
  }
}
