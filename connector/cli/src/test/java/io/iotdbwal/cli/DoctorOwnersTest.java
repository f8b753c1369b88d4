package io.iotdbwal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.connection.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code doctor} says of {@code replicated.inserts=owner}, while IoTDB is down. */
class DoctorOwnersTest {
  @TempDir Path home;
  @AutoClose private OwnedNode node;

  @BeforeEach
  void install() throws IOException {
    node = new OwnedNode(home);
    node.store(1, 1, 1, 2);
    node.store(3, 2, 1, 2);
  }

  @Test
  void ownersAreTheRemedyForReplicasAndTheirConnectorsAreUncheckedWithoutKafka()
      throws IOException {
    Path conf = Files.writeString(home.resolve("iotdb.properties"), "data_replication_factor=3");

    Run run = node.run("doctor", "--iotdb-config=" + conf);

    assertThat(run.rows())
        .anyMatch(row -> row.startsWith("ok replication One replica publishes each region"))
        .noneMatch(row -> row.startsWith("WARN replication"))
        .anyMatch(row -> row.startsWith("unchecked heartbeats"))
        .anyMatch(row -> row.startsWith("unchecked owners"));
    assertThat(run.status()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"snapshot.mode=no_data", "snapshot.mode=initial", "skipped.operations=c"})
  void aHandoverThatNothingRepairsWarns(String setting) {
    assertThat(node.run("doctor", "--set=" + setting).rows())
        .anyMatch(row -> row.startsWith("WARN replication A handover's gap would stay open"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"publish", "skip"})
  void thereIsNoWayBackUnderTheSameName(String mode) {
    String[] back = {"--set=replicated.inserts=" + mode, "--set=snapshot.mode=no_data"};

    Run run = node.run("doctor", back);

    assertThat(run.rows())
        .anyMatch(row -> row.startsWith("FAIL replication The connector has run under"))
        .anyMatch(row -> row.endsWith("use a new name and a new topic.prefix"));
    assertThat(run.status()).isEqualTo(1);
    assertThat(node.run("doctor", back[0], back[1], "--set=name=other").status()).isZero();
  }

  @Test
  void aWrongConnectionIsNotTakenForAWayBack() {
    Run run = node.run("doctor", "--set=iotdb.node.urls=db");

    assertThat(run.rows())
        .contains("unchecked replication Its settings are not valid")
        .noneMatch(row -> row.startsWith("FAIL replication"));
  }

  @Test
  void iotdbsOwnWordShowsReplicas() throws IOException {
    Findings findings = new Findings();

    new ReplicationChecks(findings, node.config("replicated.inserts", "publish"))
        .replicas(0, null, new Server("c1", "2.0.10", "ms", 2, false, true));

    assertThat(findings.all())
        .map(Findings.Finding::remedy)
        .containsExactly(
            "Set replicated.inserts=owner and snapshot.mode=when_needed on every DataNode: see"
                + " docs/clusters.md");
  }
}
