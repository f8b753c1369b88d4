package io.iotdbwal.cli;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.client.apply.Device;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.config.NameFilter;
import io.iotdbwal.connect.record.TopicNames;
import io.iotdbwal.connection.Connection;
import io.iotdbwal.connection.ConnectionSettings;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.slot.SlotSettings;
import io.iotdbwal.verify.Check;
import io.iotdbwal.verify.Outcome;
import io.iotdbwal.verify.Publishing;
import io.iotdbwal.verify.Report;
import io.iotdbwal.verify.Verifier;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "verify",
    description = {
      "Applies the connector's topics and compares the result with SELECT, cell by cell.",
      "IoTDB may take writes meanwhile. The settings must have the connection to IoTDB."
    },
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {
      "0:equal",
      "2:bad use, or IoTDB or Kafka cannot be read",
      "3:there are differences",
      "4:no difference was found, but something is unchecked"
    })
final class Verify implements Callable<Integer> {
  private static final int DIFFERENT = 3;
  private static final int UNCHECKED = 4;

  private final Terminal terminal;

  @Mixin private final ConfigOptions options = new ConfigOptions();
  @Mixin private final KafkaOptions kafka = new KafkaOptions();

  @Option(names = "--database", paramLabel = "NAME", description = "Only this database.")
  private @Nullable String database;

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description =
          "The first time to check: a whole number in the cluster's time unit, or ISO-8601 with an"
              + " offset, as in 2025-01-31T08:00:00Z.")
  private @Nullable String from;

  @Option(names = "--to", paramLabel = "TIME", description = "The last time to check, inclusive.")
  private @Nullable String to;

  @Option(
      names = "--retained-from",
      paramLabel = "TIME",
      description =
          "Your word that Kafka's retention has deleted no row of this time or later. Without it,"
              + " a row that a shortened topic lacks is unchecked, not missing.")
  private @Nullable String retainedFrom;

  @Option(names = "--repair", description = "Request resyncs that cover every difference.")
  private boolean repair;

  @Option(
      names = "--clear",
      description = "With --repair: clear those ranges first, as resync --clear does.")
  private boolean clear;

  @Option(names = "--json", description = "Print the result as one JSON object.")
  private boolean json;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "The longest wait for the connector after a scan. Default: ${DEFAULT-VALUE}.")
  private int timeoutSeconds = 180;

  @Option(
      names = "--temp-dir",
      paramLabel = "FOLDER",
      description = "Where rows are sorted. Default: Java's folder for temporary files.")
  private Path tempDir = Path.of(System.getProperty("java.io.tmpdir"));

  Verify(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Map<String, String> settings = options.require();
    ConnectorConfig config = Settings.parse(settings);
    Map<String, Object> clients = kafka.settings();
    ConnectionSettings iotdb = requireUsable(config);
    LocalNode local = repair ? LocalNode.read(config) : readIfHere(config);
    Requests requests = null;
    if (repair && local != null) {
      SlotSettings slot = Settings.requireSlot(settings, config);
      Requests.requirePossible(config.resync(1), clear);
      requests = Requests.open(config, local.node(), slot);
    }

    long began = Time.SYSTEM.monotonicMillis();
    Report report;
    Timestamps times;
    try (Connection connection =
            Connection.open(iotdb, local == null ? null : local.node().cluster());
        ProgressReports progress = new ProgressReports(terminal, Time.SYSTEM)) {
      times = new Timestamps(connection.server().timeUnit());
      Check check = check(config, local, times);
      report = run(new Verifier(check, connection, progress), clients);
    }
    long millis = Time.SYSTEM.monotonicMillis() - began;

    Repairs repairs = null;
    try {
      if (requests != null && local != null) {
        repairs =
            config.hasRegionOwners()
                ? Repairs.requestOfOwners(report, local, requests, clear)
                : Repairs.request(report, local, requests, clear);
      }
    } finally {
      print(report, repairs, times, millis);
    }
    if (repairs != null) {
      repairs.warnings().forEach(terminal::printWarning);
      warnOfExtraCells(report, config);
    }
    return switch (report.verdict()) {
      case DIFFERENT -> DIFFERENT;
      case EQUAL -> 0;
      default -> UNCHECKED;
    };
  }

  private Report run(Verifier verifier, Map<String, Object> clients) throws InterruptedException {
    try {
      return verifier.run(clients);
    } catch (KafkaException e) {
      throw KafkaOptions.explain(e, clients);
    } catch (IOException | UncheckedIOException e) {
      throw new SetupException(
          "Rows cannot be sorted in %s: %s".formatted(Text.quote(tempDir), Failures.explain(e)),
          "Give a --temp-dir with more room, or check less with --database, --from and --to");
    }
  }

  private ConnectionSettings requireUsable(ConnectorConfig config) {
    if (config.format() == ConnectorConfig.Format.FLAT) {
      throw new SetupException(
          "verify cannot apply the topics of record.format=flat",
          "Compare your sink's tables with SELECT, or use another record.format");
    }
    ConnectionSettings iotdb = Settings.connection(config);
    if (iotdb == null) {
      throw new SetupException(
          "verify queries IoTDB, and the settings have no connection",
          "Add iotdb.node.urls, iotdb.user and iotdb.password");
    } else if (config.skipsInserts()) {
      throw new SetupException("With skipped.operations=insert, Kafka has no rows to compare");
    } else if (clear && !repair) {
      throw new SetupException("--clear needs --repair");
    } else if (timeoutSeconds < 1) {
      throw new SetupException("--timeout must be at least 1");
    } else if (!Files.isDirectory(tempDir) || !Files.isWritable(tempDir)) {
      throw new SetupException(
          Text.quote(tempDir) + " is no folder that this user can write in", "Give --temp-dir");
    }
    String name = databaseName();
    if (name != null && !config.publishes(name)) {
      throw new SetupException("The connector's filters leave out " + Text.quote(name));
    }
    return iotdb;
  }

  /** IoTDB keeps the names of table databases in lower case. */
  private @Nullable String databaseName() {
    return database == null || database.startsWith("root.")
        ? database
        : database.toLowerCase(Locale.ROOT);
  }

  private @Nullable LocalNode readIfHere(ConnectorConfig config) throws IOException {
    if (Files.exists(config.nodeFolders().dir())) {
      return LocalNode.read(config);
    }
    terminal.printWarning(
        Text.quote(config.nodeFolders().dir())
            + " is not on this machine, so rows that an earlier TTL expired count as extra");
    return null;
  }

  private Check check(ConnectorConfig config, @Nullable LocalNode local, Timestamps times) {
    TimeRange range = times.range(from, to);
    Function<Device, @Nullable Long> expiredBefore =
        device -> local == null ? null : local.expiredBefore(device, Time.SYSTEM.wallMillis());
    return new Check(
        publishing(config),
        databaseName(),
        range,
        retainedFrom == null ? null : times.first("--retained-from", retainedFrom),
        TimeUnit.SECONDS.toMillis(timeoutSeconds),
        tempDir,
        local == null ? Set.of() : local.regions().keySet(),
        expiredBefore);
  }

  private static Publishing publishing(ConnectorConfig config) {
    String prefix = config.topicPrefix();
    NameFilter tables = config.tables();
    NameFilter devices = config.devices();
    return new Publishing(
        prefix,
        scope ->
            scope.table() == null
                ? TopicNames.ofTree(prefix, scope.database())
                : TopicNames.ofTable(prefix, scope.database(), scope.table()),
        config.heartbeatTopic(),
        config.heartbeatMillis(),
        config::publishes,
        tables::accepts,
        devices::accepts,
        config.skipsDeletes(),
        config.keysByDevice(),
        config.hasRegionOwners(),
        config.adjustsNamesForAvro(),
        config.nullifiesSpecialFloats(),
        !config.originalsStrings().getOrDefault("transforms", "").isBlank());
  }

  private void print(Report report, @Nullable Repairs repairs, Timestamps times, long millis)
      throws IOException {
    if (json) {
      VerifyJson.print(report, repairs, millis, terminal.text());
    } else {
      new VerifyText(report, times, terminal.text()).print(repairs, millis);
    }
    terminal.text().flush();
  }

  private void warnOfExtraCells(Report report, ConnectorConfig config) {
    if (!report.totals().containsKey(Outcome.EXTRA)) {
      return;
    }
    String why = config.resync(1).whyNoClear();
    if (why != null) {
      terminal.printWarning("The extra cells will remain: no clear can be sent, since " + why);
    } else if (!config.devices().acceptsAll()) {
      terminal.printWarning(
          "Under a device filter, a clear covers only the devices that IoTDB still has. Delete the"
              + " extra cells of any other downstream");
    }
  }
}
