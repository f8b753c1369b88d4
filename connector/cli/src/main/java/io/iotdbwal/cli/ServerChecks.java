package io.iotdbwal.cli;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.config.Keys;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.Consensus;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.resync.ResyncSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The doctor's checks of IoTDB's settings, and of the connector's against them. */
final class ServerChecks {
  private static final String DELAY = "wal_async_mode_fsync_delay_in_ms";
  private static final String NO_FILE = "IoTDB's settings were not found, so %s is unknown";

  private final Findings findings;
  private final ConnectorConfig config;
  private final @Nullable ServerConfig server;

  ServerChecks(Findings findings, ConnectorConfig config, @Nullable ServerConfig server) {
    this.findings = findings;
    this.config = config;
    this.server = server;
  }

  void walMode() {
    if (server == null) {
      findings.unchecked(
          "wal mode", NO_FILE.formatted("wal_mode, like its delay,"), ServerConfig.HOW_TO_NAME);
      return;
    }
    String mode = server.get("wal_mode", "ASYNC");
    switch (mode.toUpperCase(Locale.ROOT)) {
      case "SYNC" -> findings.ok("wal mode", "SYNC: a write is logged before it is acknowledged");
      case "ASYNC" -> delay(server);
      default ->
          findings.fail(
              "wal mode",
              "wal_mode is " + Text.quote(mode) + ", and only ASYNC and SYNC write a log",
              "Set wal_mode=ASYNC in " + Text.quote(server.file()) + ", and restart the DataNode");
    }
  }

  private void delay(ServerConfig server) {
    Double delay = server.number(DELAY, 1000);
    if (delay != null && delay == 1) {
      findings.ok("wal mode", "ASYNC with a delay of 1 ms. Only SYNC loses nothing in a crash");
    } else {
      findings.warn(
          "wal mode",
          ("ASYNC with %s=%s. Steady writes stay out of the log until about 10 MiB has built up,"
                  + " and IoTDB's crash loses them")
              .formatted(DELAY, WalFolder.cell(server.get(DELAY, "1000"))),
          "Run SET CONFIGURATION '%s'='1', or set wal_mode=SYNC and restart".formatted(DELAY));
    }
  }

  /** The changes in a WAL folder that the connector does not read are lost with no gap event. */
  void walDirs(Path dataNode) {
    if (server == null) {
      findings.unchecked("wal dirs", NO_FILE.formatted("dn_wal_dirs"), ServerConfig.HOW_TO_NAME);
      return;
    }
    List<Path> named = paths(config.getList(Keys.WAL_DIRS), Path.of(""));
    List<Path> followed = named.isEmpty() ? List.of(real(dataNode.resolve("wal"))) : named;
    String value = server.get("dn_wal_dirs", "data/datanode/wal");
    List<Path> written;
    try {
      written = paths(Arrays.asList(value.split(",")), server.home(dataNode));
    } catch (InvalidPathException e) {
      findings.unchecked("wal dirs", "dn_wal_dirs is not a list of paths", "Correct it");
      return;
    }
    List<Path> missed = written.stream().filter(dir -> !followed.contains(dir)).toList();
    if (missed.isEmpty()) {
      findings.ok("wal dirs", "The connector follows all of dn_wal_dirs");
    } else if (written.size() > followed.size() || missed.stream().anyMatch(Files::exists)) {
      findings.fail(
          "wal dirs",
          "IoTDB logs to " + Text.quote(joined(missed)) + ", which the connector would not read",
          "Set " + Keys.WAL_DIRS + " to " + Text.quote(joined(written)));
    } else {
      findings.warn(
          "wal dirs",
          "IoTDB logs to " + Text.quote(joined(missed)) + ", which is not there under that name",
          "Make sure that " + Text.quote(joined(followed)) + " is the same, as a mount may be");
    }
  }

  /** The rows in a data folder that the connector does not read are missing from each resync. */
  void dataDirs(Path dataNode) {
    if (server == null) {
      findings.unchecked("data dirs", NO_FILE.formatted("dn_data_dirs"), ServerConfig.HOW_TO_NAME);
      return;
    }
    ResyncSettings resyncs = config.resync(1);
    List<Path> read = resyncs.dataDirs().stream().map(ServerChecks::real).distinct().toList();
    String value = server.get("dn_data_dirs", "data/datanode/data");
    List<Path> written;
    try {
      written = paths(Arrays.asList(value.split("[,;]")), server.home(dataNode));
    } catch (InvalidPathException e) {
      findings.unchecked("data dirs", "dn_data_dirs is not a list of paths", "Correct it");
      return;
    }
    List<Path> missed = written.stream().filter(dir -> !read.contains(dir)).toList();
    List<Path> extra = read.stream().filter(dir -> !written.contains(dir)).toList();
    String remedy = "Set " + Keys.DATA_DIRS + " to " + Text.quote(joined(written));
    if (missed.isEmpty() && extra.isEmpty()) {
      findings.ok("data dirs", "The connector reads all of dn_data_dirs");
    } else if (missed.isEmpty()) {
      findings.warn(
          "data dirs",
          Text.quote(joined(extra)) + " is not in dn_data_dirs, but a resync would send its files",
          remedy);
    } else if (written.size() > read.size() || missed.stream().anyMatch(Files::exists)) {
      findings.failOrWarn(
          resyncs.sendsHistory(),
          "data dirs",
          "IoTDB keeps data in " + Text.quote(joined(missed)) + ", which a resync would not read",
          remedy);
    } else {
      findings.warn(
          "data dirs",
          "IoTDB keeps data in "
              + Text.quote(joined(missed))
              + ", which is not there under that name",
          "Make sure that " + Text.quote(joined(extra)) + " is the same, as a mount may be");
    }
  }

  /**
   * Opening the node has already failed if its ConfigNode or its folders show another protocol.
   *
   * @param unindexed how many inserts without a search index were seen in the log
   */
  void protocol(DataNode node, long unindexed) {
    String stated = server == null ? "" : server.get(Consensus.PROTOCOL_KEY, "");
    String ask = "See that SHOW VARIABLES gives " + Consensus.IOT_CONSENSUS + " for data regions";
    if (!node.hasConfigNode() && !stated.isEmpty() && !stated.equals(Consensus.IOT_CONSENSUS)) {
      findings.fail(
          "protocol",
          Consensus.PROTOCOL_KEY + " is " + Text.quote(stated) + ", whose log cannot be followed",
          "Use a cluster that was first started with " + Consensus.IOT_CONSENSUS);
    } else if (isConfirmed(node)) {
      findings.ok("protocol", "IoTConsensus");
    } else if (unindexed > 0) {
      findings.warn(
          "protocol",
          "The log has inserts but no search index and no separator, as under IoTConsensusV2. Then "
              + Keys.REPLICATED_INSERTS
              + "=skip leaves out every insert on every node",
          ask);
    } else {
      findings.unchecked(
          "protocol",
          "No ConfigNode's folder lies beside the DataNode's, and only its first writes tell"
              + " IoTConsensus from IoTConsensusV2",
          ask);
    }
  }

  private static boolean isConfirmed(DataNode node) {
    try {
      return Consensus.isConfirmed(Disk.LOCAL, node);
    } catch (IOException | SetupException e) {
      return false; // The check of the files has reported it.
    }
  }

  void precision(DataNode node) {
    String unit = config.timeUnit(node);
    String stated = server == null ? "" : server.get("timestamp_precision", "");
    String ask = "Set " + Keys.TIMESTAMP_PRECISION + " to what SHOW VARIABLES gives";
    if (unit == null) {
      findings.warn(
          "precision",
          "No ConfigNode's folder lies beside the DataNode's, so time_unit would be null",
          ask + (stated.isEmpty() ? "" : ". IoTDB's settings say " + Text.quote(stated)));
    } else if (node.contradictsPrecision(unit)) {
      findings.fail(
          "precision",
          "%s is %s, but the ConfigNode says %s"
              .formatted(Keys.TIMESTAMP_PRECISION, unit, node.precision()),
          "Leave " + Keys.TIMESTAMP_PRECISION + " out");
    } else if (node.hasConfigNode()) {
      findings.ok("precision", unit + ", as the ConfigNode says");
    } else if (stated.isEmpty()) {
      findings.unchecked("precision", "Nothing here can confirm " + unit, ask);
    } else if (stated.equals(unit)) {
      findings.ok("precision", unit + ", as IoTDB's settings say");
    } else {
      findings.warn(
          "precision",
          "%s is %s, but IoTDB's settings say %s"
              .formatted(Keys.TIMESTAMP_PRECISION, unit, Text.quote(stated)),
          ask);
    }
  }

  private static List<Path> paths(List<String> names, Path base) {
    return names.stream()
        .map(String::strip)
        .filter(name -> !name.isEmpty())
        .map(name -> real(base.resolve(name)))
        .distinct()
        .toList();
  }

  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      return path.toAbsolutePath().normalize();
    }
  }

  private static String joined(List<Path> paths) {
    return paths.stream().map(Path::toString).collect(Collectors.joining(","));
  }
}
