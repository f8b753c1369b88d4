package io.iotdbwal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.io.Disk;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.ManualTime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodeWaitTest {
  private static final String IDENTITY = "cluster_id=c\ndata_node_id=7\n";

  private final ManualTime time = new ManualTime();
  private final LogLines log = new LogLines(NodeWait.class.getName());

  @TempDir Path home;

  @AfterEach
  void close() {
    log.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"datanode/system", "elsewhere"})
  void waitsThroughEachStepOfAFirstStartAndSaysSoOnce(String systemDir) throws IOException {
    Path node = home.resolve("datanode");
    Path system = home.resolve(systemDir);
    NodeWait wait = waitFor(node, system);

    assertThat(wait.look()).isNull();
    Files.createDirectory(node);
    assertThat(wait.look()).isNull();
    Files.createFile(Files.createDirectory(system).resolve(".iotdb-lock"));
    assertThat(wait.look()).isNull();
    Files.createFile(Files.createDirectory(node.resolve("wal")).resolve(".iotdb-lock"));
    assertThat(wait.look()).isNull();
    Path file = Files.writeString(system.resolve("system.properties"), "cluster_id=c\n");
    assertThat(wait.look()).isNull();
    Files.writeString(file, IDENTITY);

    assertThat(wait.look().identity()).isEqualTo("c/7");
    assertThat(log.lines())
        .singleElement()
        .asString()
        .startsWith("INFO Waiting for a new DataNode")
        .contains(file.toString());
  }

  @Test
  void aMistypedPathIsWarnedOfEveryMinute() throws IOException {
    NodeWait wait = waitFor(home.resolve("datanod"));

    for (int second = 0; second < 150; second++) {
      assertThat(wait.look()).isNull();
      time.advance(1000);
    }

    assertThat(log.lines()).hasSize(3);
    assertThat(log.lines().subList(1, 3))
        .allMatch(line -> line.startsWith("WARN Still waiting"))
        .allMatch(line -> line.contains("datanod\" does not exist"));
    assertThat(home).isEmptyDirectory();
  }

  @Test
  void theWaitEndsWhenTheNodeAppearsOneFolderDown() throws IOException {
    NodeWait wait = waitFor(home);
    assertThat(wait.look()).isNull();

    Corpus.copy("iotdb-2.0.10/live", home);

    assertRefused(wait, "Did you mean");
  }

  @Test
  void aNodeThatHasALogIsNotNew() {
    Path node = Corpus.copy("iotdb-2.0.10/live", home);

    assertRefused(waitFor(node, home.resolve("wrong")), "Set iotdb.system.dir");
  }

  @Test
  void aStartedNodeWithoutItsWalFolderIsAMistake() throws IOException {
    Files.writeString(
        Files.createDirectory(home.resolve("system")).resolve("system.properties"), IDENTITY);

    assertRefused(waitFor(home), "Set iotdb.wal.dirs");
  }

  private static void assertRefused(NodeWait wait, String advice) {
    assertThatThrownBy(wait::look).isInstanceOf(SetupException.class).hasMessageContaining(advice);
  }

  private NodeWait waitFor(Path node) {
    return waitFor(node, node.resolve("system"));
  }

  private NodeWait waitFor(Path node, Path system) {
    Map<String, String> settings =
        Map.of("iotdb.datanode.dir", node.toString(), "iotdb.system.dir", system.toString());
    return new NodeWait(new ConnectorConfig(settings), Disk.LOCAL, time);
  }
}
