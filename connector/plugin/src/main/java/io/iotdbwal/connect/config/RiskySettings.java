package io.iotdbwal.connect.config;

import io.iotdbwal.io.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/**
 * Finds those of Connect's own settings with which records or gap events are lost in silence. The
 * connector warns of them when it starts, and {@code doctor} reports them.
 */
public final class RiskySettings {
  private static final String ACKS = "producer.override.acks";
  private static final String CREATION = "topic.creation.";
  private static final String DEFAULT_GROUP = "default";
  private static final String POLICY = "cleanup.policy";

  private final Map<String, String> settings;
  private final String gapTopic;
  private final String heartbeatTopic;
  private final String notificationTopic;
  private final String prefix;
  private final List<Risk> risks = new ArrayList<>();

  /**
   * A problem and its remedy, each a sentence without its full stop.
   *
   * @param certain false if the loss depends on something that the settings do not show
   */
  public record Risk(boolean certain, String problem, String remedy) {}

  private RiskySettings(Map<String, String> settings) {
    this.settings = settings;
    this.gapTopic = ConnectorConfig.gapTopic(settings);
    this.heartbeatTopic = ConnectorConfig.heartbeatTopic(settings);
    this.notificationTopic = ResyncKeys.notificationTopic(settings);
    this.prefix = value(Keys.TOPIC_PREFIX).isEmpty() ? "iotdb" : value(Keys.TOPIC_PREFIX);
  }

  /** The settings need not be valid. */
  public static List<Risk> in(Map<String, String> settings) {
    RiskySettings checks = new RiskySettings(settings);
    checks.acknowledgements();
    checks.dataTopics();
    checks.keptTopic("The gap topic", checks.gapTopic, "event");
    if (ResyncKeys.notifiesSink(settings)) {
      checks.keptTopic("The notification topic", checks.notificationTopic, "notification");
    }
    CatalogKeys.topicNames(settings).forEach(checks::compactedTopic);
    checks.list("transforms").forEach(checks::transformation);
    checks.risks.addAll(ResyncKeys.risks(settings));
    checks.risks.addAll(CatalogKeys.risks(settings));
    checks.risks.addAll(FlatKeys.risks(settings));
    return List.copyOf(checks.risks);
  }

  private void acknowledgements() {
    if (List.of("0", "1").contains(value(ACKS))) {
      risks.add(
          new Risk(
              true,
              "With " + ACKS + "=" + value(ACKS) + ", a broker's crash loses records silently",
              "Remove the setting, whose default is all"));
    }
  }

  private void dataTopics() {
    boolean flat = FlatKeys.isFlat(settings);
    String deletes =
        ConnectorConfig.skips(settings, "delete", "d") ? null : FlatKeys.deletesTopic(settings);
    for (String group : groups()) {
      boolean holdsDeletes = deletes != null && group.equals(groupOf(deletes));
      String remedy = "Set " + Text.quote(key(group, POLICY) + "=delete");
      if (deletes != null && holdsDeletes && compacts(group)) {
        String problem = " would be compacted to the last delete of each region";
        risks.add(new Risk(true, "The topic " + Text.quote(deletes) + problem, remedy));
      } else if (compacts(group) && mayHoldData(group)) {
        // A flat key names a row, so inserts that each set a whole row lose nothing.
        String kept =
            flat
                ? "a row's last insert, and loses the cells that only earlier ones set"
                : "one record of all that share a key";
        risks.add(new Risk(!flat, "Data topics would be compacted, which keeps " + kept, remedy));
      }
      String unclean = key(group, "unclean.leader.election.enable");
      if (value(unclean).equalsIgnoreCase("true")
          && (mayHoldData(group) || holdsGaps(group) || holdsDeletes)) {
        risks.add(
            new Risk(
                false,
                "A replica that lacks acknowledged records could become a topic's leader",
                "Remove " + Text.quote(unclean)));
      }
    }
  }

  /** Checks a topic whose every message must stay. {@code what} is their name, in the singular. */
  private void keptTopic(String title, String topic, String what) {
    if (!createsTopics()) {
      return;
    }
    String group = groupOf(topic);
    String remedy =
        "Give it a group in topic.creation.groups that includes it, with cleanup.policy=delete and"
            + " retention.ms=-1";
    String named = title + " " + Text.quote(topic);
    if (compacts(group)) {
      risks.add(
          new Risk(
              true, named + " would be compacted to the last " + what + " of each region", remedy));
    } else if (limitsRetention(group)) {
      risks.add(
          new Risk(
              false,
              named + ", if the worker creates it, may delete " + what + "s before they are read",
              remedy));
    }
  }

  /** Checks a topic to which nothing is sent again while it stays unchanged. */
  private void compactedTopic(String topic) {
    String group = groupOf(topic);
    if (createsTopics()
        && !value(key(group, POLICY)).equalsIgnoreCase("compact")
        && limitsRetention(group)) {
      risks.add(
          new Risk(
              false,
              "The topic %s, if the worker creates it, may delete the only record of what has not changed"
                  .formatted(Text.quote(topic)),
              "Give it a group in topic.creation.groups that includes it, with cleanup.policy=compact"));
    }
  }

  private boolean createsTopics() {
    return settings.keySet().stream().anyMatch(key -> key.startsWith(CREATION));
  }

  private String groupOf(String topic) {
    return groups().stream().filter(each -> holds(each, topic)).findFirst().orElse(DEFAULT_GROUP);
  }

  private boolean limitsRetention(String group) {
    return !value(key(group, "retention.ms")).equals("-1")
        || value(key(group, "retention.bytes")).matches("\\d+");
  }

  private void transformation(String alias) {
    boolean sink = ResyncKeys.notifiesSink(settings);
    List<String> topics = new ArrayList<>(List.of(gapTopic, heartbeatTopic));
    if (sink) {
      topics.add(notificationTopic);
    }
    List<String> catalog = CatalogKeys.topicNames(settings);
    topics.addAll(catalog);
    List<String> reached = topics.stream().filter(topic -> appliesTo(alias, topic)).toList();
    if (reached.isEmpty()) {
      return;
    }
    List<String> harms = new ArrayList<>();
    if (reached.contains(gapTopic)) {
      harms.add("One that drops or changes gap events hides losses");
    }
    if (reached.contains(heartbeatTopic)) {
      harms.add(
          "One that drops heartbeats keeps offsets from moving, and under exactly-once it can stall"
              + " the task");
    }
    if (reached.contains(notificationTopic)) {
      harms.add("One that drops or changes notifications hides what was repaired and what was not");
    }
    if (reached.stream().anyMatch(catalog::contains)) {
      harms.add(
          "One that drops or changes schema or device records leaves their topics out of date");
    }
    risks.add(
        new Risk(
            false,
            "The transformation %s also applies to %s. %s"
                .formatted(
                    Text.quote(alias),
                    String.join(" and ", reached.stream().map(Text::quote).toList()),
                    String.join(". ", harms)),
            "Exempt %s with a TopicNameMatches predicate, as docs/gaps.md shows"
                .formatted(topics.size() == 2 ? "both topics" : Text.quote(topics))));
  }

  /** False where a predicate of the user's own decides. */
  private boolean appliesTo(String transformation, String topic) {
    String predicate = value("transforms." + transformation + ".predicate");
    if (predicate.isEmpty()) {
      return true;
    }
    boolean negated = value("transforms." + transformation + ".negate").equalsIgnoreCase("true");
    String type = value("predicates." + predicate + ".type");
    return switch (type.substring(type.lastIndexOf('.') + 1)) {
      case "TopicNameMatches" ->
          negated != test(value("predicates." + predicate + ".pattern"), topic, Matcher::matches);
      // Control records have no header, and only the catalog's topics have tombstones among them.
      case "HasHeaderKey" -> negated;
      case "RecordIsTombstone" -> negated || CatalogKeys.topicNames(settings).contains(topic);
      default -> false;
    };
  }

  /** In the order in which Connect tries them. */
  private List<String> groups() {
    Stream<String> named =
        list(CREATION + "groups").stream().filter(group -> !group.equals(DEFAULT_GROUP));
    return Stream.concat(named, Stream.of(DEFAULT_GROUP)).toList();
  }

  private boolean compacts(String group) {
    return value(key(group, POLICY)).toLowerCase(Locale.ROOT).contains("compact");
  }

  private boolean holdsGaps(String group) {
    return holds(group, gapTopic);
  }

  private boolean holds(String group, String topic) {
    return group.equals(DEFAULT_GROUP)
        || (test(patterns(group, "include"), topic, Matcher::matches)
            && !test(patterns(group, "exclude"), topic, Matcher::matches));
  }

  /** The databases are not known here, so this judges by what the group seems to be for. */
  private boolean mayHoldData(String group) {
    if (holds(group, prefix + ".root.database") || holds(group, prefix + ".database.table")) {
      return true;
    }
    if (holdsGaps(group) || holds(group, heartbeatTopic) || holds(group, notificationTopic)) {
      return false;
    }
    for (CatalogTopic topic : CatalogTopic.values()) {
      // A group that was written for the default prefix is still meant for the catalog.
      if (holds(group, topic.topic(prefix)) || holds(group, topic.topic("iotdb"))) {
        return false;
      }
    }
    // A transformation can give a topic any name. Otherwise the name starts with the prefix.
    return !list("transforms").isEmpty()
        || test(patterns(group, "include"), prefix + ".", name -> name.matches() || name.hitEnd());
  }

  private String patterns(String group, String which) {
    return String.join("|", list(key(group, which)));
  }

  private static String key(String group, String name) {
    return CREATION + group + "." + name;
  }

  private static boolean test(String regex, String text, Predicate<Matcher> test) {
    try {
      return test.test(Pattern.compile(regex).matcher(text));
    } catch (PatternSyntaxException refusedByConnect) {
      return false;
    }
  }

  private List<String> list(String key) {
    return Stream.of(value(key).split(",")).map(String::trim).filter(s -> !s.isEmpty()).toList();
  }

  private String value(String key) {
    String value = settings.get(key);
    return value == null ? "" : value.trim();
  }
}
