package io.iotdbwal.sink;

import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Range.between;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.sink.SinkTask;
import org.jspecify.annotations.Nullable;

/** The sink's settings. They are not logged, since a URL can hold a password. */
final class SinkConfig extends AbstractConfig {
  static final String URL = "connection.url";
  static final String TAG_ORDER = "tag.order.";

  private static final String USER = "connection.user";
  private static final String PASSWORD = "connection.password";
  private static final String NAMES = "field.name.adjustment.mode";
  private static final String BATCH_BYTES = "batch.max.bytes";
  private static final String LINGER = "batch.linger.ms";
  private static final String SCHEMA_WAIT = "schema.wait.ms";
  private static final Pattern UNESCAPED_COMMA = Pattern.compile("(?<!\\\\),");

  private final Map<String, Object> tagOrders = originalsWithPrefix(TAG_ORDER);

  SinkConfig(Map<String, String> settings) {
    super(definition(), settings, false);
    if ("all".equalsIgnoreCase(settings.getOrDefault("errors.tolerance", "").strip())) {
      throw new ConfigException(
          "errors.tolerance=all lets the worker drop records unreported, so the copy would not be"
              + " exact. Remove that setting");
    }
    tagOrders.forEach(SinkConfig::tags);
  }

  static ConfigDef definition() {
    return new ConfigDef()
        .define(
            URL,
            ConfigDef.Type.STRING,
            ConfigDef.NO_DEFAULT_VALUE,
            (name, url) -> Dialect.of(String.valueOf(url)),
            HIGH,
            "jdbc:postgresql://HOST:PORT/DATABASE or jdbc:duckdb:FILE.")
        .define(USER, ConfigDef.Type.STRING, null, HIGH, "PostgreSQL's user.")
        .define(PASSWORD, ConfigDef.Type.PASSWORD, null, HIGH, "That user's password.")
        .define(
            NAMES,
            ConfigDef.Type.STRING,
            "none",
            ConfigDef.ValidString.in("none", "avro"),
            LOW,
            "The source's setting of this name. With avro, columns get their IoTDB names again.")
        .define(
            BATCH_BYTES,
            ConfigDef.Type.INT,
            4 << 20,
            between(1, 256 << 20),
            LOW,
            "A batch is written when its records have this many bytes of JSON.")
        .define(
            LINGER,
            ConfigDef.Type.INT,
            250,
            between(0, 60_000),
            LOW,
            "A batch is also written when its first record has waited this long.")
        .define(
            SCHEMA_WAIT,
            ConfigDef.Type.INT,
            30_000,
            between(0, 3_600_000),
            LOW,
            "How long a delete without tag names waits for the schema topic to be current.");
  }

  String connectorName() {
    return String.valueOf(originals().getOrDefault("name", ""));
  }

  String url() {
    return getString(URL);
  }

  Dialect dialect() {
    return Dialect.of(url());
  }

  Properties login() {
    Properties login = new Properties();
    if (getString(USER) != null) {
      login.setProperty("user", getString(USER));
    }
    if (getPassword(PASSWORD) != null) {
      login.setProperty("password", getPassword(PASSWORD).value());
    }
    return login;
  }

  boolean avroNames() {
    return getString(NAMES).equals("avro");
  }

  int batchBytes() {
    return getInt(BATCH_BYTES);
  }

  int lingerMillis() {
    return getInt(LINGER);
  }

  int schemaWaitMillis() {
    return getInt(SCHEMA_WAIT);
  }

  /** The tags that a setting gives for a table, or null if there is none. */
  @Nullable List<String> tagOrder(String database, String table) {
    String name = database + "." + table;
    Object value = tagOrders.get(name);
    return value == null ? null : tags(name, value);
  }

  boolean subscribesTo(String topic) {
    Map<String, Object> settings = originals();
    String regex = String.valueOf(settings.getOrDefault(SinkTask.TOPICS_REGEX_CONFIG, "")).strip();
    Object topics = settings.getOrDefault(SinkTask.TOPICS_CONFIG, "");
    return topic.matches(regex)
        || ((List<?>) ConfigDef.parseType(SinkTask.TOPICS_CONFIG, topics, ConfigDef.Type.LIST))
            .contains(topic);
  }

  private static List<String> tags(String table, Object value) {
    List<String> tags =
        Arrays.stream(UNESCAPED_COMMA.split(String.valueOf(value), -1))
            .map(tag -> tag.strip().replace("\\,", ","))
            .toList();
    if (!table.contains(".")) {
      throw new ConfigException(TAG_ORDER + table + " must end with <database>.<table>");
    }
    if (tags.contains("") || tags.stream().distinct().count() < tags.size()) {
      throw new ConfigException(
          TAG_ORDER + table, value, "List each tag once, with commas between");
    }
    return tags;
  }
}
