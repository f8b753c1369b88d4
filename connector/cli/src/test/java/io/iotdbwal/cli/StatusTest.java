package io.iotdbwal.cli;

import static io.iotdbwal.cli.OwnedNode.TABLE;
import static io.iotdbwal.cli.OwnedNode.TREE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.iotdbwal.slot.Ownership;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The {@code status} command while IoTDB is down. */
class StatusTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String NOT_READ = " - - - 0 -";
  private static final String PUBLISH = "--set=replicated.inserts=publish";

  @TempDir Path home;
  @AutoClose private OwnedNode node;

  @BeforeEach
  void install() throws IOException {
    node = new OwnedNode(home);
  }

  @Test
  void theSlotStandsInForIotdbAndIsLeftAsItWas() throws IOException {
    node.store(1, 1, 1, 2);
    node.store(3, 2, 1, 2);
    node.store(7, 3, 2, 3);
    node.store(8, Ownership.NOBODY);
    List<String> before = Run.tree(home);

    Run run = node.run("status");

    assertThat(run.out()).startsWith("DataNode 1 of cluster").contains("owns 1 of 3 regions");
    assertThat(run.rows())
        .containsSequence(
            "REGION REPLICAS OWNER ROLE POSITION UNREAD BEHIND GAPS RESYNC",
            TREE + " 1,2 1 owner" + NOT_READ,
            TABLE + " 1,2 2 standby" + NOT_READ,
            "root.far-7 2,3 3 none" + NOT_READ,
            "")
        .anyMatch(row -> row.startsWith("WARN connection Cannot reach IoTDB"))
        .anyMatch(row -> row.matches("unchecked owners .*as the slot has stored them.*"))
        .contains("-> Give --bootstrap-server HOST:PORT");
    assertOnlyLinkingFails(run);
    assertThat(Run.tree(home)).isEqualTo(before);
  }

  @Test
  void jsonHasNullForWhatIsNotKnown() throws IOException {
    node.store(7, 3, 3);

    JsonNode result =
        JSON.readTree(
            node.run("status", "--json", "--set=database.include.list=kiln43,root.far").out());

    assertThat(result.get("cluster").asText()).isEqualTo(node.node.cluster());
    assertThat(result.get("regions"))
        .isEqualTo(
            JSON.readTree(
                """
                [{"region": "kiln43-3", "id": 3, "role": "standby", "owner": null,
                  "unowned": false, "source": "slot", "replicas": [], "open_gaps": 0,
                  "waiting_requests": 0, "position": null, "lag": null, "resync": null},
                 {"region": "root.far-7", "id": 7, "role": "none", "owner": 3,
                  "unowned": false, "source": "slot", "replicas": [{"node": 3, "state": null}],
                  "open_gaps": 0, "waiting_requests": 0,
                  "position": null, "lag": null, "resync": null}]
                """));
    assertThat(result.get("findings"))
        .anyMatch(
            each ->
                each.get("level").asText().equals("warn")
                    && each.get("text").asText().contains("no owner of \"kiln43-3\""));
  }

  @Test
  void withoutOwnersThisNodePublishesItsRegions() throws IOException {
    Run run = node.run("status", PUBLISH);

    assertThat(run.rows().get(0)).endsWith("publishes these regions.");
    assertThat(run.rows())
        .containsSequence(
            "REGION ROLE POSITION UNREAD BEHIND GAPS RESYNC",
            TREE + " publisher" + NOT_READ,
            TABLE + " publisher" + NOT_READ,
            "");
    assertOnlyLinkingFails(run);
    Run json =
        node.run(
            "status", PUBLISH, "--json", "--set=database.include.list=kiln43", "--set=name=new");
    assertThat(json.out()).contains("\"slot\":null", "has no slot at");
    assertThat(JSON.readTree(json.out()).get("regions"))
        .hasToString("[{\"region\":\"kiln43-3\",\"id\":3,\"role\":\"publisher\"}]");
    assertThat(node.run("status", PUBLISH, "--bootstrap-server=" + node.closedAddress()).err())
        .contains("Kafka is read only under replicated.inserts=owner");
  }

  @Test
  void aConnectorThatWouldNotStartPublishesNothing() throws IOException {
    node.store(1, 1, 1);

    Run run = node.run("status", PUBLISH);

    assertThat(run.out()).contains("publishes no region", "will not start without it");
    assertThat(run.status()).isEqualTo(1);
  }

  @Test
  void aNameCannotPassForAnotherRow() throws IOException {
    Path wal = node.node.dir().resolve("wal");
    Files.move(wal.resolve(TABLE), wal.resolve("a\nFAIL b-3"));
    node.store(1, 1, 1);

    assertThat(node.run("status").rows())
        .contains("\"a\\u000aFAIL b-3\" unknown unknown standby" + NOT_READ)
        .noneMatch(row -> row.startsWith("FAIL b"));
    assertThat(JSON.readTree(node.run("status", "--json").out()).at("/regions/1/region").asText())
        .isEqualTo("a\nFAIL b-3");
  }

  @Test
  @Timeout(30)
  void aSilentKafkaIsOnlyAWarning() throws IOException {
    node.store(1, 2, 1, 2);
    try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"))) {
      Run run = node.run("status", "--bootstrap-server=127.0.0.1:" + silent.getLocalPort());

      assertThat(run.rows())
          .contains(TREE + " 1,2 2 standby" + NOT_READ)
          .anyMatch(row -> row.matches("WARN heartbeats .*Cannot read Kafka at.*"));
      assertOnlyLinkingFails(run);
    }
  }

  @Test
  void badUseIsNamed() {
    node.run("status", "--set=name=").assertRefused("Add name");
    node.run("status", "--command-config=" + home.resolve("none")).assertRefused("does not exist");
    node.run("status", "--bootstrap-server= ").assertRefused("HOST:PORT");
  }

  /** No process keeps these tests' slot. */
  private static void assertOnlyLinkingFails(Run run) {
    assertThat(run.rows())
        .filteredOn(row -> row.startsWith("FAIL"))
        .singleElement()
        .asString()
        .startsWith("FAIL linking");
  }
}
