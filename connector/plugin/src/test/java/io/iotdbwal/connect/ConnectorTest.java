package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.iotdbwal.io.Platform;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.ExactlyOnceSupport;
import org.apache.kafka.connect.source.SourceConnector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the connector accepts, and how it says no. */
class ConnectorTest {
  @TempDir Path dir;

  private final IoTDBWalSourceConnector connector = new IoTDBWalSourceConnector();

  @Test
  void aWorkerFindsItThroughTheServiceLoader() {
    assertThat(
            ServiceLoader.load(SourceConnector.class).stream().map(found -> found.type().getName()))
        .contains("io.iotdbwal.connect.IoTDBWalSourceConnector");
    assertThat(connector.exactlyOnceSupport(Map.of())).isEqualTo(ExactlyOnceSupport.SUPPORTED);
  }

  @Test
  void validationTouchesNoFileAndIgnoresLetterCase() {
    assertThat(
            problems(
                "iotdb.datanode.dir",
                "/on/another/worker",
                "gap.policy",
                " FAIL ",
                "slot.dir",
                "/a, /b,"))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "errors.tolerance|ALL|drops records in silence",
        "record.format|tabelt|Did you mean tablet?",
        "record.columns|TABLE|Set iotdb.node.urls",
        "catalog.topics|schema,device|Did you mean devices?",
        "gap.policy|''|needs a value",
        "iotdb.datanode.dir|' '|needs a value",
        "timestamp.precision|s|The values are ms, us, ns",
        "topic.prefix|a b|ASCII letters",
        "gap.topic|iotdb-heartbeat|apart from the heartbeats",
        "table.include.list|a,(b|(b is not a regular expression",
        "database.exclude.list|x|not both",
        "skipped.operations|insert,delte|Did you mean delete?",
        "slot.max.bytes|10GB|Not a number",
        "heartbeat.interval.ms|0|at least 1"
      })
  void aBadSettingIsNamedByValidateAndByStart(String key, String value, String problem) {
    String[] settings = {"iotdb.datanode.dir", "/data", "database.include.list", ".*", key, value};

    assertThat(problems(settings)).containsOnlyKeys(key);
    assertThat(problems(settings).get(key)).contains(problem);
    assertThatThrownBy(() -> connector.start(map(settings))).hasMessageContainingAll(key, problem);
    assertThatThrownBy(() -> new IoTDBWalSourceTask().start(map(settings)))
        .hasMessageContainingAll(key, problem);
  }

  @Test
  void theFolderIsRequired() {
    assertThat(problems()).containsOnlyKeys("iotdb.datanode.dir");
  }

  @Test
  void aWrongFolderFailsWithTheReason() throws IOException {
    Path node = RegionFolder.emptyDataNode(dir);

    assertRefused(dir.resolve("nowhere"), "nowhere\" does not exist");
    assertRefused(Files.createDirectories(dir.resolve("a/b/empty")), "no system/system.properties");
    assertRefused(dir, "Did you mean \"" + node);
    assertRefused(node.resolve("wal"), "Did you mean \"" + node);
    Files.delete(node.resolve("wal"));
    assertRefused(node, "iotdb.wal.dirs");
    Files.writeString(node.resolve("system/system.properties"), "iotdb_version=2.0.10");
    assertRefused(node, "no cluster_id");
  }

  @Test
  void aNodeWithDataButNoLogDoesNotLookIdle() throws IOException {
    Path node = RegionFolder.emptyDataNode(dir);
    Files.createFile(
        Files.createDirectories(node.resolve("data/sequence/root.sg/1/0"))
            .resolve("1-1-0-0.tsfile"));

    assertRefused(node, "dn_wal_dirs");
  }

  @Test
  void otherConsensusProtocolsAreRefusedByName() throws IOException {
    Path simple = RegionFolder.emptyDataNode(dir.resolve("simple"));
    Files.createDirectory(simple.resolve("wal/0"));
    Path ratis = RegionFolder.emptyDataNode(dir.resolve("ratis"));
    Files.createDirectories(
        ratis.resolve("consensus/data_region/47474747-4747-4747-4747-000100000001"));
    Path second = RegionFolder.emptyDataNode(dir.resolve("v2"));
    Files.writeString(
        dir.resolve("v2/confignode/system/confignode-system.properties"),
        "data_region_consensus_protocol_class=org.apache.iotdb.consensus.iot.IoTConsensusV2");

    assertRefused(simple, "SimpleConsensus");
    assertRefused(ratis, "Ratis");
    assertRefused(second, "IoTConsensusV2");
  }

  @Test
  void aRefusedConnectionKeepsOutANewConnectorOrAChangeButNoRestart() throws IOException {
    Path node = RegionFolder.emptyDataNode(dir);
    String[] settings = {
      "name", "plant",
      "iotdb.datanode.dir", node.toString(),
      "iotdb.node.urls", "127.0.0.1:1",
      "iotdb.user", "reader",
      "iotdb.password", "${vault:iotdb:password}"
    };
    assertThat(problems(settings)).as("when it is new").containsOnlyKeys("iotdb.password");

    IoTDBWalSourceTask task =
        TaskRig.startTask(
            Platform.SYSTEM,
            map("name", "plant", "iotdb.datanode.dir", node.toString()),
            new MemoryOffsets());
    try {
      assertThat(problems(settings)).as("while it runs").containsOnlyKeys("iotdb.password");
    } finally {
      task.stop();
    }

    assertThat(problems(settings)).as("when it starts again").isEmpty();
  }

  @Test
  void theConnectorInstanceFillsTheSlotWithNoTask() throws IOException {
    Path node = RegionFolder.emptyDataNode(dir);
    connector.start(map("name", "plant", "iotdb.datanode.dir", node.toString()));
    try {
      RegionFolder.of(node, "root.sg-1").add(0, 0, new WalWriter().live());

      await()
          .until(() -> Files.exists(dir.resolve("wal-slots/plant/regions/root.sg-1/0/_0-0-1.wal")));
      assertThat(connector.taskConfigs(3)).hasSize(3).doesNotHaveDuplicates();
    } finally {
      connector.stop();
    }
  }

  private void assertRefused(Path folder, String reason) {
    assertThatThrownBy(() -> connector.start(map("iotdb.datanode.dir", folder.toString())))
        .isInstanceOf(ConnectException.class)
        .hasMessageContaining(reason);
    try (TaskRig rig = new TaskRig(folder)) {
      assertThatThrownBy(rig::start)
          .isInstanceOf(ConnectException.class)
          .hasMessageContaining(reason);
    }
  }

  private Map<String, String> problems(String... settings) {
    return connector.validate(map(settings)).configValues().stream()
        .filter(value -> !value.errorMessages().isEmpty())
        .collect(Collectors.toMap(ConfigValue::name, value -> value.errorMessages().toString()));
  }

  private static Map<String, String> map(String... pairs) {
    Map<String, String> map = new HashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      map.put(pairs[i], pairs[i + 1]);
    }
    return map;
  }
}
