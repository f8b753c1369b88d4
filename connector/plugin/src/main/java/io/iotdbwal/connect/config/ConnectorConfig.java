package io.iotdbwal.connect.config;

import io.iotdbwal.connection.ConnectionSettings;
import io.iotdbwal.io.Disk;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.NodeFolders;
import io.iotdbwal.replay.ReplaySettings;
import io.iotdbwal.resync.ResyncSettings;
import io.iotdbwal.slot.RemovedNode;
import io.iotdbwal.slot.SlotSettings;
import io.iotdbwal.source.RegionIdentity;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigValue;
import org.jspecify.annotations.Nullable;

/** The settings of one connector, checked and typed. */
public final class ConnectorConfig extends AbstractConfig {
  private static final String DEFAULT_NAME = "iotdb-wal";
  private static final String TOLERANCE = "errors.tolerance";
  private static final String MAX_REQUEST = "producer.override.max.request.size";
  private static final int DEFAULT_MAX_REQUEST = 1 << 20;
  private static final Pattern INTERNAL_DATABASE =
      Pattern.compile("(root\\.)?__(system|audit)(\\..*)?|information_schema");

  private final Map<String, String> settings;
  private final NameFilter treeDatabases;
  private final NameFilter tableDatabases;

  /** The shapes of a record. */
  public enum Format {
    ROW,
    POINT,
    TABLET,
    FLAT
  }

  /**
   * Parses settings.
   *
   * @throws ConfigException naming the first key that is wrong
   */
  public ConnectorConfig(Map<String, String> settings) {
    super(Keys.definition(), settings, false);
    conflicts(settings)
        .forEach(
            (key, problem) -> {
              throw new ConfigException(key, settings.get(key), problem);
            });
    this.settings = new HashMap<>(settings);
    treeDatabases = filter("database", false);
    tableDatabases = filter("database", true);
  }

  /** Every problem of some settings, by key. Touches no file: any worker may be asked. */
  public static Config validate(Map<String, String> settings) {
    Map<String, ConfigValue> values = new LinkedHashMap<>(Keys.definition().validateAll(settings));
    conflicts(settings)
        .forEach(
            (key, problem) ->
                values.computeIfAbsent(key, ConfigValue::new).addErrorMessage(problem));
    return new Config(List.copyOf(values.values()));
  }

  private static Map<String, String> conflicts(Map<String, String> settings) {
    Map<String, String> problems = new LinkedHashMap<>();
    if (raw(settings, TOLERANCE, "").equalsIgnoreCase("all")) {
      problems.put(
          TOLERANCE,
          "With errors.tolerance=all, Connect drops records in silence and stores their offsets."
              + " Use none");
    }
    for (String what : Keys.FILTERED) {
      String include = Keys.includeList(what);
      String exclude = Keys.excludeList(what);
      if (!raw(settings, include, "").isEmpty() && !raw(settings, exclude, "").isEmpty()) {
        problems.put(exclude, "Set " + include + " or " + exclude + ", not both");
      }
    }
    // To Kafka, names that differ only in '.' against '_' are the same.
    if (gapTopic(settings).replace('.', '_').equals(heartbeatTopic(settings).replace('.', '_'))) {
      problems.put(Keys.GAP_TOPIC, "Gap events need a topic apart from the heartbeats'");
    }
    problems.putAll(ResyncKeys.conflicts(settings));
    problems.putAll(ConnectionKeys.conflicts(settings));
    problems.putAll(OwnerKeys.conflicts(settings));
    problems.putAll(CatalogKeys.conflicts(settings));
    problems.putAll(FlatKeys.conflicts(settings));
    problems.putAll(Encodings.conflicts(settings));
    return problems;
  }

  public String name() {
    return raw(settings, "name", DEFAULT_NAME);
  }

  public NodeFolders nodeFolders() {
    String system = text(Keys.SYSTEM_DIR);
    return NodeFolders.of(
        Path.of(getString(Keys.DATANODE_DIR)),
        system.isEmpty() ? null : Path.of(system),
        paths(Keys.WAL_DIRS));
  }

  /** Opens the configured DataNode's folder, or what is left of it while its slot is drained. */
  public DataNode dataNode(Disk disk) throws IOException {
    NodeFolders folders = nodeFolders();
    SlotSettings slot = slot();
    DataNode removed = slot == null ? null : RemovedNode.find(disk, folders, slot);
    return removed == null ? DataNode.open(disk, folders) : removed;
  }

  /** Null if no connection to IoTDB is configured. */
  public @Nullable ConnectionSettings connection() {
    return ConnectionKeys.read(this);
  }

  public int catalogPollMillis() {
    return getInt(Keys.CATALOG_POLL_INTERVAL);
  }

  /** Empty without a connection. */
  public Set<CatalogTopic> catalogTopics() {
    return CatalogKeys.topics(settings);
  }

  /** The configured precision, else the cluster's own, else null. */
  public @Nullable String timeUnit(DataNode node) {
    String configured = word(Keys.TIMESTAMP_PRECISION);
    return configured.isEmpty() ? node.precision() : configured;
  }

  /** A snapshot has all that the log has, and the log can have holes. */
  public boolean startsAtLatest() {
    return word(Keys.START_POSITION).equals("latest") || sendsHistory();
  }

  /** Whether a very first start takes a snapshot. */
  public boolean sendsHistory() {
    return !word(Keys.SNAPSHOT_MODE).equals("no_data") && ResyncKeys.whyNoResync(settings) == null;
  }

  /** The settings for the resyncs of one of so many tasks. */
  public ResyncSettings resync(int tasks) {
    List<Path> dirs = paths(Keys.DATA_DIRS);
    NameFilter devices = devices();
    return new ResyncSettings(
        ResyncSettings.Mode.valueOf(getString(Keys.SNAPSHOT_MODE).toUpperCase(Locale.ROOT)),
        dirs.isEmpty()
            ? List.of(nodeFolders().dir().resolve("data"))
            : dirs.stream().map(dir -> dir.toAbsolutePath().normalize()).distinct().toList(),
        word(Keys.CLEAR_MODE).equals("always"),
        hasRegionOwners(),
        ResyncKeys.whyNoResync(settings),
        ResyncKeys.whyNoClear(settings),
        word(Keys.START_POSITION).equals("latest"),
        getInt(Keys.SNAPSHOT_PAUSE),
        -Math.floorDiv(-getLong(Keys.SNAPSHOT_RATE), tasks),
        pollMillis(),
        new ResyncSettings.Filters(
            tables()::accepts,
            devices.acceptsAll() ? null : devices::accepts,
            !skipsInserts(),
            !skipsDeletes()));
  }

  /** Whether notifications go to {@code log}, {@code jmx} or {@code sink}. */
  public boolean notifies(String channel) {
    return items(Keys.NOTIFICATION_CHANNELS).anyMatch(channel::equalsIgnoreCase);
  }

  public String notificationTopic() {
    return ResyncKeys.notificationTopic(settings);
  }

  public boolean skipsReplicatedInserts() {
    return word(Keys.REPLICATED_INSERTS).equals("skip");
  }

  /** Whether each region is published by just one of its replicas. */
  public boolean hasRegionOwners() {
    return OwnerKeys.hasOwners(settings);
  }

  /** The key that keeps all of a region's records in one partition. */
  public String regionKey(RegionIdentity region) {
    return hasRegionOwners()
        ? region.cluster() + "/" + region.region().folder()
        : region.partition();
  }

  public String topicPrefix() {
    return getString(Keys.TOPIC_PREFIX);
  }

  public String gapTopic() {
    return gapTopic(settings);
  }

  static String gapTopic(Map<String, String> settings) {
    return raw(settings, Keys.GAP_TOPIC, raw(settings, Keys.TOPIC_PREFIX, "iotdb") + "-gaps");
  }

  public String heartbeatTopic() {
    return heartbeatTopic(settings);
  }

  static String heartbeatTopic(Map<String, String> settings) {
    return raw(
        settings, Keys.HEARTBEAT_TOPIC, raw(settings, Keys.TOPIC_PREFIX, "iotdb") + "-heartbeat");
  }

  /** The keys that give this name to a topic that is in use. */
  static Set<String> keysNaming(String topic, Map<String, String> settings) {
    Map<String, String> topics = new LinkedHashMap<>();
    topics.put(Keys.GAP_TOPIC, gapTopic(settings));
    topics.put(Keys.HEARTBEAT_TOPIC, heartbeatTopic(settings));
    if (ResyncKeys.notifiesSink(settings)) {
      topics.put(Keys.NOTIFICATION_TOPIC, ResyncKeys.notificationTopic(settings));
    }
    // To Kafka, names that differ only in '.' against '_' are the same.
    topics.values().removeIf(other -> !other.replace('.', '_').equals(topic.replace('.', '_')));
    return topics.keySet();
  }

  public boolean failsOnGap() {
    return word(Keys.GAP_POLICY).equals("fail");
  }

  public int heartbeatMillis() {
    return getInt(Keys.HEARTBEAT_INTERVAL);
  }

  public Format format() {
    return Format.valueOf(getString(Keys.RECORD_FORMAT).toUpperCase(Locale.ROOT));
  }

  /** Null if deletes share the topics of inserts. */
  public @Nullable String deletesTopic() {
    return FlatKeys.deletesTopic(settings);
  }

  /** Whether a table's records have all of its tags and fields. */
  public boolean hasTableColumns() {
    return word(Keys.RECORD_COLUMNS).equals("table");
  }

  /** Whether rows and tablets name IoTDB's type of each field. */
  public boolean namesTypes() {
    return getBoolean(Keys.RECORD_TYPES);
  }

  public boolean keysByDevice() {
    return word(Keys.RECORD_KEY).equals("device");
  }

  public int maxRecordBytes() {
    Integer configured = getInt(Keys.RECORD_MAX_BYTES);
    return configured == null ? maxRequestBytes() : configured;
  }

  /** With a value that is not valid, Connect starts no producer, and the commands need none. */
  private int maxRequestBytes() {
    try {
      Object value =
          ConfigDef.parseType(MAX_REQUEST, settings.get(MAX_REQUEST), ConfigDef.Type.INT);
      return value instanceof Integer limit && limit > 0 ? limit : DEFAULT_MAX_REQUEST;
    } catch (ConfigException e) {
      return DEFAULT_MAX_REQUEST;
    }
  }

  /** Whether the task writes the JSON of values itself. */
  public boolean writesJson() {
    return Encodings.writesJson(settings);
  }

  public Encodings encodings() {
    return Encodings.of(settings);
  }

  public boolean keepsTextBytes() {
    return word(Keys.INVALID_TEXT).equals("base64");
  }

  public boolean adjustsNamesForAvro() {
    return word(Keys.NAME_ADJUSTMENT).equals("avro");
  }

  public boolean nullifiesSpecialFloats() {
    return word(Keys.SPECIAL_FLOATS).equals("nullify");
  }

  /** Reading the log bypasses IoTDB's permissions, so its own databases must be asked for. */
  public boolean publishes(String database) {
    NameFilter databases = database.startsWith("root.") ? treeDatabases : tableDatabases;
    return databases.accepts(database)
        && (!INTERNAL_DATABASE.matcher(database).matches() || databases.includes(database));
  }

  public NameFilter tables() {
    return filter("table", true);
  }

  public NameFilter devices() {
    return filter("device", false);
  }

  public boolean skipsInserts() {
    return skips(settings, "insert", "c");
  }

  public boolean skipsDeletes() {
    return skips(settings, "delete", "d");
  }

  /** Null if the slot is off. */
  public @Nullable SlotSettings slot() {
    return word(Keys.SLOT_MODE).equals("off")
        ? null
        : new SlotSettings(
            name(),
            paths(Keys.SLOT_DIR),
            getLong(Keys.SLOT_MAX_BYTES),
            getInt(Keys.SLOT_MIN_FREE),
            pollMillis(),
            this::publishes);
  }

  public long slotLingerMillis() {
    return getLong(Keys.SLOT_LINGER);
  }

  /** The settings for following a folder or, if {@code finite}, for reading it once. */
  public ReplaySettings replay(boolean finite) {
    return new ReplaySettings(
        getInt(Keys.ENTRY_MAX_BYTES),
        getInt(Keys.FRAGMENT_IDLE),
        Math.max(getInt(Keys.FRAGMENT_IDLE), getInt(Keys.FRAGMENT_HOLD)),
        getInt(Keys.NEAR_LIVE),
        getInt(Keys.RETRY_BACKOFF),
        getInt(Keys.RETRY_BACKOFF_MAX),
        finite);
  }

  public int pollMillis() {
    return getInt(Keys.POLL_INTERVAL);
  }

  public int maxBatchSize() {
    return getInt(Keys.MAX_BATCH_SIZE);
  }

  public long maxUnacknowledgedBytes() {
    return getLong(Keys.MAX_UNACKNOWLEDGED);
  }

  /** {@code alias} is Debezium's name for the operation. */
  static boolean skips(Map<String, String> settings, String operation, String alias) {
    return lists(settings, Keys.SKIPPED_OPERATIONS, operation)
        || lists(settings, Keys.SKIPPED_OPERATIONS, alias);
  }

  static boolean lists(Map<String, String> settings, String key, String item) {
    return Stream.of(raw(settings, key, "").split(","))
        .map(String::trim)
        .anyMatch(item::equalsIgnoreCase);
  }

  private NameFilter filter(String what, boolean foldsCase) {
    return new NameFilter(text(Keys.includeList(what)), text(Keys.excludeList(what)), foldsCase);
  }

  private List<Path> paths(String key) {
    return items(key).map(Path::of).toList();
  }

  private Stream<String> items(String key) {
    return Stream.ofNullable(getList(key)).flatMap(List::stream).filter(item -> !item.isEmpty());
  }

  private String word(String key) {
    return text(key).toLowerCase(Locale.ROOT);
  }

  private String text(String key) {
    return Objects.requireNonNullElse(getString(key), "");
  }

  static String raw(Map<String, String> settings, String key, String fallback) {
    String value = settings.get(key);
    return value == null || value.isBlank() ? fallback : value.trim();
  }
}
