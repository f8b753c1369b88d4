package io.iotdbwal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.Database;
import io.iotdbwal.catalog.ReplicaSet;
import io.iotdbwal.connect.config.ConnectorConfig;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which regions have no running owner, by what IoTDB lists and by the heartbeats. */
class OwnerChecksTest {
  private static final long NOW = 1_000_000;

  @AutoClose private OwnedNode node;
  private final Findings findings = new Findings();
  private final RecentHeartbeats heartbeats = new RecentHeartbeats("c1", 60_000, NOW);

  @BeforeEach
  void install(@TempDir Path home) throws IOException {
    node = new OwnedNode(home);
  }

  @Test
  void iotdbWinsOverTheSlotAndAReplicaThatIsNotTheOwnerMayBeDown() throws IOException {
    node.store(5, 9, 9);
    node.store(6, 9, 9);
    int owner = new ReplicaSet(5, "root.a", Map.of(2, "Running", 3, "Running")).owner();
    Map<Integer, String> states = Map.of(owner, "ReadOnly", 5 - owner, "Unknown");

    List<String> rows =
        check(
            listing(
                new ReplicaSet(4, "root.a", Map.of(1, "Running", 2, "Adding")),
                new ReplicaSet(5, "root.a", states),
                new ReplicaSet(9, "root.__system", Map.of(2, "Unknown"))),
            null,
            Set.of());

    assertThat(rows)
        .containsSequence(
            "root.a-4 1:Running,2:Adding 1 owner",
            "root.a-5 2:%s,3:%s %s none".formatted(states.get(2), states.get(3), owner),
            "",
            "ok owners Each region's owner has its replica in service");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Unknown  | DataNode 2, is "Unknown"   | Start DataNode 2
          Removing | DataNode 2, is "Removing"  | Wait for the handover
          Adding   | no replica is fully copied | still Adding
          """)
  void anOwnerThatIsOutOfServiceFailsThoughItSendsHeartbeats(
      String state, String cause, String remedy) throws IOException {
    heartbeats.accept(heartbeat("c1", 2, "root.a-5", NOW, false).getBytes(UTF_8));

    check(listing(new ReplicaSet(5, "root.a", Map.of(2, state))), heartbeats, Set.of(5));

    assertThat(findings.all())
        .singleElement()
        .satisfies(
            each -> {
              assertThat(each.text())
                  .startsWith("No running owner for \"root.a-5\"")
                  .endsWith(cause);
              assertThat(each.remedy()).contains(remedy);
            });
  }

  @ParameterizedTest
  @CsvSource({
    "c1, 2, root.a-5, 135000, false, true",
    "c1, 2, root.a-5, 135001, false, false",
    "c2, 2, root.a-5, 0,      false, false",
    "c1, 3, root.a-5, 0,      false, false",
    "c1, 2, root.a-6, 0,      false, false",
    "c1, 2, root.a-5, 0,      true,  false"
  })
  void onlyTheOwnersRecentHeartbeatForThatRegionCounts(
      String cluster, int sender, String region, long age, boolean removed, boolean counts)
      throws IOException {
    heartbeats.accept(heartbeat(cluster, sender, region, NOW - age, removed).getBytes(UTF_8));

    assertThat(check(ownedByNode2(), heartbeats, counts ? Set.of() : Set.of(5)))
        .contains(
            counts
                ? "ok owners Each region's owner has its replica in service, and sends heartbeats"
                : "FAIL owners No running owner for \"root.a-5\": its owner, DataNode 2, has sent"
                    + " no heartbeat to \"plant-heartbeat\" for 135 s");
  }

  @Test
  void aHeartbeatMayComeWithItsSchema() throws IOException {
    String payload = heartbeat("c1", 2, "root.a-5", NOW, false);
    heartbeats.accept(("{\"schema\":{},\"payload\":" + payload + "}").getBytes(UTF_8));

    assertThat(check(ownedByNode2(), heartbeats, Set.of()))
        .anyMatch(row -> row.endsWith("and sends heartbeats"));
  }

  @Test
  void heartbeatsOfAnotherConverterAreUncheckedAndNotMissing() throws IOException {
    heartbeats.accept(new byte[] {0, 0, 0, 0, 7, 4, 'c', '1'});

    assertThat(check(ownedByNode2(), heartbeats, Set.of()))
        .anyMatch(row -> row.matches("unchecked heartbeats .* are not JSON"))
        .noneMatch(row -> row.endsWith("and sends heartbeats"));
  }

  @Test
  void withIotdbDownASilentOwnerFailsUnlessAnotherNodeHasTakenOver() throws IOException {
    node.store(1, 1, 1, 2);
    node.store(3, 1, 1, 2);
    node.store(7, 3, 2, 3);
    heartbeats.accept(heartbeat("c1", 1, OwnedNode.TREE, NOW, false).getBytes(UTF_8));
    heartbeats.accept(heartbeat("c1", 2, OwnedNode.TABLE, NOW, false).getBytes(UTF_8));

    assertThat(check(null, heartbeats, Set.of(7)))
        .anyMatch(row -> row.matches("WARN owners .*\"kiln43-3\".* come from DataNode 2"))
        .anyMatch(row -> row.startsWith("FAIL owners No running owner for \"root.far-7\""));
  }

  @Test
  void anOwnerThatStillRunsUnderSkipIsNoRunningOwner() throws IOException {
    Catalog catalog =
        catalog(List.of(), List.of(new ReplicaSet(3, "kiln43", Map.of(2, "Running"))));
    heartbeats.accept(
        heartbeat("c1", 2, OwnedNode.TABLE, NOW, false).replace(":7", ":null").getBytes(UTF_8));

    assertThat(check(catalog, heartbeats, Set.of(3)))
        .anyMatch(
            row -> row.matches("FAIL .*DataNode 2, does not run under replicated.inserts=owner"));
  }

  @Test
  void theSlotStandsInForTheModelThatTheUserMayNotList() throws IOException {
    node.store(1, 2, 1, 2);
    Catalog catalog = catalog(null, List.of(new ReplicaSet(3, "kiln43", Map.of(1, "Running"))));

    assertThat(check(catalog, null, Set.of()))
        .containsSequence(OwnedNode.TREE + " 1,2 2 standby", "kiln43-3 1:Running 1 owner")
        .anyMatch(row -> row.startsWith("unchecked owners IoTDB has not listed 1 of 2 regions"));
  }

  @Test
  void aModelThatTheUserMayNotListWarnsUnlessDatabasesAreNamed() throws IOException {
    Catalog hidden = catalog(null, List.of());
    new ReplicationChecks(findings, node.config("database.include.list", "kiln43"))
        .laterDatabases(hidden);
    assertThat(findings.all()).isEmpty();

    new ReplicationChecks(findings, node.config()).laterDatabases(hidden);

    assertThat(findings.all())
        .singleElement()
        .matches(each -> each.text().contains("SHOW REGIONS for tree databases"));
  }

  /** Returns the rows that {@code status} would print. */
  private List<String> check(Catalog catalog, RecentHeartbeats recent, Set<Integer> expected)
      throws IOException {
    ConnectorConfig config = node.config();
    List<RegionStatus> regions = RegionSurvey.ofCluster(node.node, config, catalog);
    Set<Integer> unowned = new OwnerChecks(findings, config).run(regions, recent);
    assertThat(unowned).isEqualTo(expected);
    assertThat(findings.failed()).isEqualTo(!expected.isEmpty());
    StringWriter text = new StringWriter();
    StatusText.print(
        new StatusReport(node.node, true, regions, unowned, null, new Timestamps(null), findings),
        new PrintWriter(text));
    return new Run(0, text.toString(), "").rows();
  }

  private static Catalog ownedByNode2() {
    return listing(new ReplicaSet(5, "root.a", Map.of(2, "Running")));
  }

  private static Catalog listing(ReplicaSet... regions) {
    return catalog(List.of(regions), List.of());
  }

  private static Catalog catalog(List<ReplicaSet> tree, List<ReplicaSet> table) {
    List<Database> databases = List.of(new Database("root.a", false, null));
    return new Catalog(0, 0, databases, List.of(), List.of(), tree, table, null);
  }

  private static String heartbeat(
      String cluster, int sender, String region, long sentAt, boolean removed) {
    return "{\"cluster\":\"%s\",\"node\":%d,\"region\":\"%s\",\"sent_at\":%d,\"removed\":%s,\"term\":7}"
        .formatted(cluster, sender, region, sentAt, removed);
  }
}
