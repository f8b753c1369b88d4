package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.servers.Checkout;
import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.JavaProcess;
import io.iotdbwal.testing.servers.JsonText;
import io.iotdbwal.testing.servers.SandboxFiles;
import io.iotdbwal.testing.servers.TopicReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * The changelog's steps for an upgrade and a rollback, with the worker's plugin and {@code pin}
 * from the two release archives. IoTDB deletes unread WAL files each time the worker is down.
 */
@Tag("upgrade")
@ExtendWith(EndToEnd.class)
class UpgradeIT {
  private static final String VERSION = System.getProperty("iotdbwal.version");

  private record Release(String version, Path home) {}

  private final Release previous =
      new Release("0.1.0", Path.of(System.getProperty("iotdbwal.previous.release")));
  private Release current;
  private Scenario s;
  private ConnectWorker worker;
  private Pipeline pipeline;
  private JavaProcess pin;
  private int deletedUnread;

  @TempDir Path opt;

  /** Leaves the previous release running, with its own example settings and flushed data. */
  @BeforeEach
  void runThePreviousRelease(Scenario scenario) throws Exception {
    s = scenario;
    Path archive = Checkout.root().resolve("connector/cli/target/iotdb-wal-" + VERSION + ".tar.gz");
    ProcessBuilder tar = new ProcessBuilder("tar", "-xzf", archive.toString());
    assertThat(tar.directory(opt.toFile()).inheritIO().start().waitFor()).isZero();
    current = new Release(VERSION, opt.resolve("iotdb-wal-" + VERSION));

    worker = s.ownWorker();
    pipeline = s.pipeline(s.name, worker, s.node);
    pipeline.config.putAll(settingsOf(previous));
    pin = startPin(previous);
    startWorker(previous);
    pipeline.start();
    s.write(5, 50);
    s.writeAndFlush(5);
    pipeline.assertNothingLost(s.database);
  }

  @Test
  void upgradeAndRollBackUnderTheSameSettings() throws IOException {
    switchTo(current);
    assertThat(pipeline.gauge("iotdb_wal_unlogged_changes")).isZero();
    switchTo(previous);
    switchTo(current);

    assertThat(pipeline.gauge("iotdb_wal_open_gaps")).isZero();
    assertThat(pipeline.gauge("iotdb_wal_unlogged_changes")).isZero();
    assertThat(snapshotReasons()).isEmpty();
    assertThat(pipeline.received.repeated()).isZero();
    s.report(pipeline.received, "files deleted unread", deletedUnread);
  }

  @Test
  void theNewExampleSettingsSendNoSnapshotAndARollbackCanFollowAResync() throws IOException {
    switchTo(current);
    configure(current);
    s.writeAndFlush(5);
    pipeline.assertNothingLost(s.database);
    assertThat(pipeline.gauge("iotdb_wal_open_resyncs")).isZero();
    assertThat(snapshotReasons()).isEmpty();

    // A resync raises the offset's epoch, and leaves state in the slot.
    int rows = s.writer.acknowledged().size();
    JavaProcess resync = s.command(pipeline, "resync", "--database", s.database);
    assertThat(resync.awaitExit()).as(resync.log()).isZero();
    pipeline.readUntil(
        "the resync to end",
        () -> snapshotReasons().size() >= rows && pipeline.gauge("iotdb_wal_open_resyncs") == 0);
    assertThat(pipeline.offset(s.database).required("epoch").asLong()).isPositive();

    configure(previous);
    switchTo(previous);

    assertThat(snapshotReasons()).hasSize(rows).containsOnly("request");
    assertThat(pipeline.received.repeated()).isEqualTo(rows);
    s.report(pipeline.received, "files deleted unread", deletedUnread, "rows of the resync", rows);
  }

  /** Restarts {@code pin} while the worker links, and then the worker while {@code pin} does. */
  private void switchTo(Release release) throws IOException {
    try (Load writes =
        new Load(s.node, Duration.ofMillis(50), client -> s.writer.write(client, s.database, 20))) {
      writes.awaitMore(5);
      pin.stop();
      pin = startPin(release);
      writes.awaitMore(5);
      worker.process().stop();
      writes.awaitMore(5);
      assertThat(writes.failed()).isZero();
    }
    deletedUnread += s.writeAndFlush(10);
    startWorker(release);
    pipeline.rest().awaitRunning(s.name);
    s.write(5, 50);

    pipeline.assertNothingLost(s.database);
    pipeline.awaitSlotDrained();
    assertThat(pipeline.gauge("iotdb_wal_unproven_files")).isZero();
    pin.requireRunning();
  }

  private void startWorker(Release release) {
    worker.property("plugin.path", release.home().resolve("plugin").toString());
    JsonNode plugins = worker.start().awaitReady().rest().call("GET", "/connector-plugins", "");
    assertThat(plugins)
        .filteredOn(it -> it.path("class").asText().contains("iotdbwal"))
        .extracting(it -> it.path("version").asText())
        .containsExactly(release.version());
  }

  private JavaProcess startPin(Release release) {
    JavaProcess process = s.servers.sandbox.process("pin");
    s.closeAfter(process::kill);
    Path file =
        SandboxFiles.writeProperties(
            process.dir().resolve("connector.properties"), pipeline.config);
    process.start(
        List.of(),
        release.home() + "/lib/*",
        "io.iotdbwal.cli.Main",
        "pin",
        "--config",
        file.toString());
    process.await("to be ready", () -> process.log().contains("Ready"));
    return process;
  }

  /** Replaces the connector's settings, and waits until its task runs with them. */
  private void configure(Release release) throws IOException {
    String started = "Following region \"" + s.database + "-";
    long before = countInLog(started);
    pipeline.config.clear();
    pipeline.config.putAll(settingsOf(release));
    pipeline.start();
    worker.process().await("to restart the task", () -> countInLog(started) > before);
  }

  private long countInLog(String text) {
    return worker.process().log().lines().filter(line -> line.contains(text)).count();
  }

  /** A release's {@code config/connector.json}, for this test's node and topics. */
  private Map<String, String> settingsOf(Release release) throws IOException {
    Map<String, String> settings = new HashMap<>();
    JsonText.parse(Files.readString(release.home().resolve("config/connector.json")))
        .path("config")
        .properties()
        .forEach(
            it ->
                settings.put(it.getKey(), it.getValue().asText().replace("iotdb-", s.name + "-")));
    settings.putAll(s.node.connectorConfig());
    settings.putAll(Map.of("name", s.name, "topic.prefix", s.name, "slot.min.free.percent", "0"));
    return settings;
  }

  /** The {@code source.snapshot} of each data record that does not come from the log. */
  private List<String> snapshotReasons() {
    List<String> reasons = new ArrayList<>();
    try (TopicReader topics = s.broker.read(s.name + "\\..*")) {
      topics.drain(
          record -> {
            JsonNode source = JsonText.parse(record.value()).required("source");
            if (source.hasNonNull("snapshot")) {
              reasons.add(source.path("snapshot").asText());
            }
          });
    }
    return reasons;
  }
}
