package io.iotdbwal.connect.config;

import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Range;
import org.apache.kafka.common.config.ConfigDef.Validator;
import org.apache.kafka.common.config.ConfigDef.Width;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Every key, with its default and its documentation. The reference page is generated from this. */
public final class Keys {
  public static final String DATANODE_DIR = "iotdb.datanode.dir";
  public static final String WAL_DIRS = "iotdb.wal.dirs";
  public static final String SYSTEM_DIR = "iotdb.system.dir";
  public static final String TIMESTAMP_PRECISION = "timestamp.precision";
  public static final String START_POSITION = "start.position";
  public static final String REPLICATED_INSERTS = "replicated.inserts";
  public static final String DATA_DIRS = "iotdb.data.dirs";
  public static final String NODE_URLS = "iotdb.node.urls";
  public static final String USER = "iotdb.user";
  public static final String PASSWORD = "iotdb.password";
  public static final String TRUSTSTORE = "iotdb.ssl.truststore.location";
  public static final String TRUSTSTORE_PASSWORD = "iotdb.ssl.truststore.password";
  public static final String CATALOG_POLL_INTERVAL = "catalog.poll.interval.ms";
  public static final String CATALOG_TOPICS = "catalog.topics";
  public static final String SNAPSHOT_MODE = "snapshot.mode";
  public static final String CLEAR_MODE = "snapshot.clear.mode";
  public static final String SNAPSHOT_PAUSE = "snapshot.pause.max.ms";
  public static final String SNAPSHOT_RATE = "snapshot.max.bytes.per.second";
  public static final String NOTIFICATION_CHANNELS = "notification.enabled.channels";
  public static final String NOTIFICATION_TOPIC = "notification.sink.topic.name";
  public static final String TOPIC_PREFIX = "topic.prefix";
  public static final String GAP_TOPIC = "gap.topic";
  public static final String GAP_POLICY = "gap.policy";
  public static final String HEARTBEAT_TOPIC = "heartbeat.topic";
  public static final String HEARTBEAT_INTERVAL = "heartbeat.interval.ms";
  public static final String RECORD_FORMAT = "record.format";
  public static final String RECORD_COLUMNS = "record.columns";
  public static final String RECORD_TYPES = "record.types";
  public static final String RECORD_ENCODING = "record.encoding";
  public static final String RECORD_KEY = "record.key";
  public static final String RECORD_MAX_BYTES = "record.max.bytes";
  public static final String NAME_ADJUSTMENT = "field.name.adjustment.mode";
  public static final String SPECIAL_FLOATS = "special.float.handling.mode";
  public static final String INVALID_TEXT = "invalid.text.handling.mode";
  public static final String SKIPPED_OPERATIONS = "skipped.operations";
  public static final String SLOT_MODE = "slot.mode";
  public static final String SLOT_DIR = "slot.dir";
  public static final String SLOT_MAX_BYTES = "slot.max.bytes";
  public static final String SLOT_LINGER = "slot.linger.ms";
  public static final String SLOT_MIN_FREE = "slot.min.free.percent";
  public static final String ENTRY_MAX_BYTES = "wal.entry.max.bytes";
  public static final String FRAGMENT_IDLE = "fragment.idle.ms";
  public static final String FRAGMENT_HOLD = "fragment.hold.max.ms";
  public static final String NEAR_LIVE = "near.live.idle.ms";
  public static final String POLL_INTERVAL = "poll.interval.ms";
  public static final String MAX_BATCH_SIZE = "max.batch.size";
  public static final String MAX_UNACKNOWLEDGED = "max.unacknowledged.bytes";
  public static final String RETRY_BACKOFF = "retry.backoff.ms";
  public static final String RETRY_BACKOFF_MAX = "retry.backoff.max.ms";

  public static final List<String> CONNECTION =
      List.of(NODE_URLS, USER, PASSWORD, TRUSTSTORE, TRUSTSTORE_PASSWORD);

  /** The keys whose values users keep apart, behind a config provider's placeholder. */
  public static final List<String> CREDENTIALS = List.of(USER, PASSWORD, TRUSTSTORE_PASSWORD);

  /** What can be filtered, each with an include list and an exclude list. */
  static final List<String> FILTERED = List.of("database", "table", "device");

  private static final int HOUR = 3_600_000;

  private final ConfigDef definition = new ConfigDef();
  private String group = "";
  private int order;

  private Keys() {}

  public static ConfigDef definition() {
    Keys keys = new Keys();
    keys.source();
    keys.connection();
    keys.resync();
    keys.topics();
    RecordKeys.define(keys);
    keys.filters();
    keys.slot();
    keys.replay();
    return keys.definition;
  }

  /** False for the addresses, since one that is refused may be a URL with a password in it. */
  public static boolean isShownWhenWrong(String name) {
    return !name.equals(NODE_URLS);
  }

  /**
   * What is wrong with one value, without the key and value that Kafka's messages begin with. Null
   * if it is valid by itself, or the key is not one of these.
   */
  public static @Nullable String problemWith(String name, String value) {
    ConfigDef.ConfigKey key = definition().configKeys().get(name);
    if (key == null) {
      return null;
    }
    Object parsed;
    try {
      parsed = ConfigDef.parseType(name, value, key.type);
    } catch (ConfigException e) {
      // Any text is a string or a list, and all other keys are booleans or numbers.
      return key.type == ConfigDef.Type.BOOLEAN
          ? "It must be true or false"
          : "It must be a whole number of type %s, in digits alone and with no unit"
              .formatted(key.type);
    }
    if (key.validator instanceof Validators.Check check) {
      return check.problemWith(parsed);
    }
    try {
      key.validator.ensureValid(name, parsed);
      return null;
    } catch (ConfigException e) {
      return "It must be in the range " + key.validator;
    }
  }

  static String includeList(String what) {
    return what + ".include.list";
  }

  static String excludeList(String what) {
    return what + ".exclude.list";
  }

  private void source() {
    group("Source");
    add(
        DATANODE_DIR,
        ConfigDef.Type.STRING,
        ConfigDef.NO_DEFAULT_VALUE,
        Validators.path(),
        Importance.HIGH,
        "The DataNode's data folder, which holds `wal/` and `system/system.properties`. One connector serves one DataNode.");
    add(
        WAL_DIRS,
        ConfigDef.Type.LIST,
        "",
        Validators.paths(),
        Importance.MEDIUM,
        "The WAL folders, if the DataNode's `dn_wal_dirs` are not the default `<datanode>/wal`.");
    add(
        DATA_DIRS,
        ConfigDef.Type.LIST,
        "",
        Validators.paths(),
        Importance.MEDIUM,
        "The folders that hold `sequence/` and `unsequence/`, if the DataNode's `dn_data_dirs` are not the default `<datanode>/data`. List those of all tiers, with commas between them.");
    add(
        SYSTEM_DIR,
        ConfigDef.Type.STRING,
        null,
        Validators.path().orUnset(),
        Importance.LOW,
        "The folder that holds `system.properties`, if the DataNode's `dn_system_dir` is not the default `<datanode>/system`.");
    add(
        TIMESTAMP_PRECISION,
        ConfigDef.Type.STRING,
        null,
        Validators.oneOf("ms", "us", "ns").orUnset(),
        Importance.MEDIUM,
        "The cluster's `timestamp_precision`. By default it is read from the ConfigNode's file beside the DataNode folder. If it is neither set nor found, `time_unit` is null.");
    choice(
        START_POSITION,
        Importance.MEDIUM,
        "Where the regions that exist at the connector's very first start begin. Later regions are always read from their first file. With a snapshot, the log begins at its end.",
        "earliest",
        "latest");
    choice(
        REPLICATED_INSERTS,
        Importance.HIGH,
        "For regions with replicas. With `owner`, one replica publishes all of a region and the others nothing, which needs a connection. `skip` leaves out the inserts that another replica accepted, but no delete. `publish` leaves out nothing.",
        "publish",
        "skip",
        "owner");
  }

  private void connection() {
    group("Connection");
    add(
        NODE_URLS,
        ConfigDef.Type.LIST,
        "",
        Validators.addresses(),
        Importance.HIGH,
        "The client ports of DataNodes in this cluster, which are tried in order. Setting this switches on the read-only connection to IoTDB. Streaming goes on while it is down.");
    add(
        USER,
        ConfigDef.Type.STRING,
        null,
        Validators.text(),
        Importance.HIGH,
        "The IoTDB user. It must be able to read all data and schema, and needs no right to write.");
    add(
        PASSWORD,
        ConfigDef.Type.PASSWORD,
        null,
        Validators.text(),
        Importance.HIGH,
        "That user's password. Connect stores and shows a connector's settings as they are given, so use a config provider's placeholder.");
    add(
        TRUSTSTORE,
        ConfigDef.Type.STRING,
        null,
        Validators.path().orUnset(),
        Importance.MEDIUM,
        "A PKCS12 or JKS file of trusted certificates. Setting this switches on TLS, and a DataNode's certificate must then name the host that `iotdb.node.urls` gives for it.");
    add(
        TRUSTSTORE_PASSWORD,
        ConfigDef.Type.PASSWORD,
        null,
        Validators.text(),
        Importance.MEDIUM,
        "That file's password.");
    add(
        CATALOG_POLL_INTERVAL,
        ConfigDef.Type.INT,
        10_000,
        Range.between(100, 24 * HOUR),
        Importance.LOW,
        "The pause between two polls of IoTDB's databases, tables, TTLs and device attributes. A change that is undone within it can be missed.");
    add(
        CATALOG_TOPICS,
        ConfigDef.Type.LIST,
        "schema,devices",
        Validators.eachOf("schema", "devices", "none"),
        Importance.MEDIUM,
        "Which of `<prefix>-schema` and `<prefix>-devices` a connector with a connection publishes. Without `devices`, no device is queried.");
  }

  private void resync() {
    group("Resync");
    choice(
        SNAPSHOT_MODE,
        Importance.HIGH,
        "`initial` sends IoTDB's existing data at the connector's very first start. `when_needed` does that, and also resyncs after a gap, a crash of IoTDB, a load or an unlogged delete. `no_data` sends the log alone. Whatever a mode leaves out is reported.",
        "no_data",
        "initial",
        "when_needed");
    choice(
        CLEAR_MODE,
        Importance.HIGH,
        "Which deletes go before the rows of a repair. `safe` clears the times at which the connection shows that no row can have expired, and elsewhere sends the deletes that IoTDB's deletion files prove. `always` clears the whole range, which gives an exact copy, but also deletes downstream what a TTL has expired in that range.",
        "safe",
        "always");
    add(
        SNAPSHOT_PAUSE,
        ConfigDef.Type.INT,
        10_000,
        Range.between(1, HOUR),
        Importance.LOW,
        "The longest that a region's live changes wait for a resync, while Kafka keeps up. A chunk takes half of it.");
    add(
        SNAPSHOT_RATE,
        ConfigDef.Type.LONG,
        0L,
        Validators.atLeast(0),
        Importance.LOW,
        "How fast all tasks together may read TsFiles. 0 is no limit.");
    add(
        NOTIFICATION_CHANNELS,
        ConfigDef.Type.LIST,
        "log,jmx",
        Validators.eachOf("log", "jmx", "sink"),
        Importance.MEDIUM,
        "Where notifications of resyncs go. `sink` is a topic.");
    add(
        NOTIFICATION_TOPIC,
        ConfigDef.Type.STRING,
        null,
        Validators.topic(249).orUnset(),
        Importance.LOW,
        "The topic of the `sink` channel. By default `<prefix>-notifications`.");
  }

  private void topics() {
    group("Topics and gaps");
    add(
        TOPIC_PREFIX,
        ConfigDef.Type.STRING,
        "iotdb",
        Validators.topic(200),
        Importance.HIGH,
        "Data goes to `<prefix>.<database>` and `<prefix>.<database>.<table>`.");
    add(
        GAP_TOPIC,
        ConfigDef.Type.STRING,
        null,
        Validators.topic(249).orUnset(),
        Importance.MEDIUM,
        "The topic for gap events. By default `<prefix>-gaps`.");
    choice(
        GAP_POLICY,
        Importance.HIGH,
        "`fail` fails the task once a gap's event is acknowledged. A restarted task continues after the gap.",
        "continue",
        "fail");
    add(
        HEARTBEAT_TOPIC,
        ConfigDef.Type.STRING,
        null,
        Validators.topic(249).orUnset(),
        Importance.LOW,
        "The topic for heartbeats, which store positions that no record carries. By default `<prefix>-heartbeat`.");
    add(
        HEARTBEAT_INTERVAL,
        ConfigDef.Type.INT,
        60_000,
        Validators.atLeast(1),
        Importance.LOW,
        "How often each region sends a heartbeat. It also sends one whenever its position has moved without a record.");
  }

  private void filters() {
    group("Filters");
    Map<String, String> matched =
        Map.of(
            "database",
                "databases' names, in any letter case for the table model. IoTDB's system and audit databases are left out unless an include list matches them",
            "table", "`<database>.<table>` in the table model, in any letter case",
            "device",
                "devices' paths in the tree model. Deletes name patterns, so they are not filtered by device");
    for (String what : FILTERED) {
      add(
          includeList(what),
          ConfigDef.Type.STRING,
          "",
          Validators.patterns(),
          Importance.MEDIUM,
          "Comma-separated regular expressions for what to publish, matched against the whole of "
              + matched.get(what)
              + ".");
      add(
          excludeList(what),
          ConfigDef.Type.STRING,
          "",
          Validators.patterns(),
          Importance.MEDIUM,
          "The same, for what to leave out. Set at most one of the two lists.");
    }
    add(
        SKIPPED_OPERATIONS,
        ConfigDef.Type.LIST,
        "none",
        Validators.eachOf("none", "insert", "delete", "c", "d"),
        Importance.LOW,
        "Operations to leave out. `c` and `d` are Debezium's names for `insert` and `delete`.");
  }

  private void slot() {
    group("Slot");
    choice(
        SLOT_MODE,
        Importance.HIGH,
        "`link` keeps WAL files by hard links until they are published. With `off`, whatever IoTDB deletes before it is read is a gap.",
        "link",
        "off");
    add(
        SLOT_DIR,
        ConfigDef.Type.LIST,
        "",
        Validators.paths(),
        Importance.MEDIUM,
        "The slot's folders, one for each mount that holds a WAL folder. By default `wal-slots/<connector name>` beside the DataNode folder.");
    add(
        SLOT_MAX_BYTES,
        ConfigDef.Type.LONG,
        10L << 30,
        Validators.atLeast(0),
        Importance.HIGH,
        "How much the slot keeps of files that IoTDB has deleted. Above it, the oldest are evicted. A limit that iotdb-wal limit has set wins over this.");
    add(
        SLOT_MIN_FREE,
        ConfigDef.Type.INT,
        7,
        Range.between(0, 100),
        Importance.MEDIUM,
        "The slot evicts files while less than this share of its disk is free. By default IoTDB turns read-only at 5 percent.");
    add(
        SLOT_LINGER,
        ConfigDef.Type.LONG,
        24L * HOUR,
        Validators.atLeast(0),
        Importance.LOW,
        "How long a worker goes on linking after it has stopped the connector while Kafka did not answer. It ends sooner when the connector starts again.");
  }

  private void replay() {
    group("Replay");
    add(
        ENTRY_MAX_BYTES,
        ConfigDef.Type.INT,
        256 << 20,
        Range.between(1, 1 << 30),
        Importance.LOW,
        "A larger WAL entry is not loaded, and is a gap. A smaller one for which the worker's heap has no room fails the task, so allow one entry of this size for each task.");
    add(
        FRAGMENT_IDLE,
        ConfigDef.Type.INT,
        1000,
        Range.between(0, HOUR),
        Importance.LOW,
        "How long the live file must be unchanged before a request with no end mark is published. IoTDB leaves the mark out when a request partly fails.");
    add(
        FRAGMENT_HOLD,
        ConfigDef.Type.INT,
        5000,
        Range.between(0, HOUR),
        Importance.LOW,
        "How long a request with no end mark is held while further fragments keep arriving, as they do when every write partly fails. A larger `fragment.idle.ms` takes its place.");
    add(
        NEAR_LIVE,
        ConfigDef.Type.INT,
        30_000,
        Range.between(0, HOUR),
        Importance.LOW,
        "How long the file before the newest must be seen unchanged before an early end in it is a gap."
            + " Corruption in the newest file waits as long for its footer.");
    add(
        POLL_INTERVAL,
        ConfigDef.Type.INT,
        5000,
        Range.between(1, HOUR),
        Importance.LOW,
        "How often every folder is checked for changes, loads and resync requests. For the log, file notifications wake the connector at once, so lower this only on a file system that has none.");
    add(
        MAX_BATCH_SIZE,
        ConfigDef.Type.INT,
        2048,
        Validators.atLeast(1),
        Importance.LOW,
        "The most records in one poll, which is one transaction under exactly-once.");
    add(
        MAX_UNACKNOWLEDGED,
        ConfigDef.Type.LONG,
        64L << 20,
        Validators.atLeast(1),
        Importance.LOW,
        "A task stops reading while the records that Kafka has not yet acknowledged take about this much heap. With `transaction.boundary=interval`, it is also the most in one transaction.");
    add(
        RETRY_BACKOFF,
        ConfigDef.Type.INT,
        100,
        Range.between(1, HOUR),
        Importance.LOW,
        "The first pause before a failed read is tried again. It doubles with each retry.");
    add(
        RETRY_BACKOFF_MAX,
        ConfigDef.Type.INT,
        5000,
        Range.between(1, HOUR),
        Importance.LOW,
        "The longest pause before a failed read is tried again.");
  }

  /** Begins the group of the keys that follow. */
  void group(String name) {
    group = name;
  }

  /** The first value is the default. */
  void choice(String key, Importance importance, String documentation, String... values) {
    add(key, ConfigDef.Type.STRING, values[0], Validators.oneOf(values), importance, documentation);
  }

  void add(
      String key,
      ConfigDef.Type type,
      @Nullable Object fallback,
      Validator validator,
      Importance importance,
      String documentation) {
    definition.define(
        key, type, fallback, validator, importance, documentation, group, ++order, Width.NONE, key);
  }
}
