package io.iotdbwal.connection;

import static io.iotdbwal.connection.ConnectionException.Kind.QUERY_FAILED;
import static io.iotdbwal.connection.ConnectionException.Kind.REFUSED;
import static io.iotdbwal.connection.Failures.assertFails;
import static io.iotdbwal.connection.MockNode.result;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.ClusterNode;
import io.iotdbwal.catalog.Database;
import io.iotdbwal.catalog.ReplicaSet;
import io.iotdbwal.catalog.Table;
import io.iotdbwal.change.Column;
import io.iotdbwal.change.DataType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.iotdb.common.rpc.thrift.TSStatus;
import org.apache.iotdb.service.rpc.thrift.TSExecuteStatementResp;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The listings of the releases that the end-to-end tests do not run. */
class ListingsTest {
  private static final String TREE_PRIVILEGES = "LIST PRIVILEGES OF USER `reader`";
  private static final String TABLE_PRIVILEGES = "LIST PRIVILEGES OF USER \"reader\"";
  private static final String SCOPES = "Role|Scope|Privileges";
  private static final String COLUMNS = "database|table_name|column_name|datatype|category|status";

  @AutoClose private final MockNode node = new MockNode();

  ListingsTest() throws IOException {
    node.answer("SHOW DATABASES", "Database", "root.a");
    node.answer("SHOW ALL TTL", "Device|TTL(ms)", "root.**|INF");
    node.answer(
        "SHOW REGIONS",
        "RegionId|Type|Status|Database|DataNodeId",
        "0|SchemaRegion|Running|root.a|1",
        "1|DataRegion|Running|root.a|1",
        "1|DataRegion|Adding|root.a|2");
    node.answer(
        "SHOW CLUSTER",
        "NodeID|NodeType|Status|InternalAddress",
        "0|ConfigNode|Unknown|a",
        "1|DataNode|Running|a",
        "2|DataNode|Unknown|b");
    node.answer(
        "SHOW TIMESERIES root.`a`.**",
        "Timeseries|DataType|Encoding|Deadband|ViewType",
        "root.a.d.s|FLOAT|RLE||BASE",
        "root.a.d.view|FLOAT|||VIEW");
  }

  @Test
  void release133HasNoTableModel() {
    try (Connection connection = node.open()) {
      assertThat(connection.server()).isEqualTo(new Server("c1", "1.3.3", "us", 2, true, false));
      assertThat(connection.catalog().databases())
          .containsExactly(new Database("root.a", false, null));
      assertThat(connection.catalog().treeRegions())
          .containsExactly(new ReplicaSet(1, "root.a", Map.of(1, "Running", 2, "Adding")));
      assertFails(
          () -> connection.query(Dialect.TABLE, null, "SHOW DATABASES", row -> {}),
          QUERY_FAILED,
          "1.3.3 has no table model");
    }
  }

  @Test
  void currentReleasesNeedSelectOnEveryTable() {
    currentRelease();
    node.answer(TABLE_PRIVILEGES, SCOPES, "|plant.*|SELECT", "|*.*|INSERT");
    assertFails(node::open, REFUSED, "Run GRANT SELECT ON ANY TO USER \"reader\"");
  }

  @Test
  void currentReleasesNeedAPrivilegeForTheClusterId() {
    node.answers.put(
        "SHOW CLUSTERID",
        () -> new TSExecuteStatementResp(new TSStatus(803).setMessage("add privilege SYSTEM")));
    assertFails(node::open, REFUSED, "SHOW CLUSTERID", "add privilege SYSTEM");
  }

  @Test
  void viewsAndWhatIsBeingDroppedAreNotInTheCatalog() {
    currentRelease();
    try (Connection connection = node.open()) {
      Catalog catalog = connection.catalog();
      Column time = new Column("time", DataType.TIMESTAMP, Column.Category.TIME);
      assertThat(catalog.tables()).containsExactly(new Table("plant", "t", List.of(time), 5L));
      assertThat(catalog.databases()).extracting(Database::name).containsExactly("root.a", "plant");
    }
  }

  @Test
  void unknownTypeIsAnErrorAndNoMissingColumn() {
    currentRelease();
    node.answer("SELECT * FROM information_schema.columns", COLUMNS, "plant|t|v|MAP|FIELD|USING");
    try (Connection connection = node.open()) {
      assertFails(connection::catalog, QUERY_FAILED, "IoTDB gives MAP for datatype");
    }
  }

  @Test
  void privilegeThatIsRevokedDuringAReadingSpoilsIt() {
    try (Connection connection = node.open()) {
      node.answers.put(
          "SHOW DATABASES",
          () -> {
            node.answer(TREE_PRIVILEGES, "Role|Path|Privileges", "|root.**|READ_DATA");
            return result("Database");
          });
      assertFails(connection::catalog, REFUSED, "may not read everything");
    }
  }

  @Test
  void viewsAreCountedButNotGivenAsSeries() {
    assertThat(series(2, 2)).containsExactly(new Series("root.a.d", "s", "FLOAT", "RLE", false));
  }

  @Test
  void listOfSeriesThatIsShorterThanTheirCountIsAnError() {
    assertFails(() -> series(3, 3), QUERY_FAILED, "only 2 of the 3 series of root.a");
  }

  @Test
  void seriesMayComeAndGoWhileTheyAreListed() {
    assertThat(series(1, 3)).hasSize(1);
    assertThat(series(3, 2)).hasSize(1);
  }

  @Test
  void listsTheDataNodesIfTheUserMayAsk() {
    try (Connection connection = node.open()) {
      assertThat(connection.catalog().dataNodes())
          .containsExactly(new ClusterNode(1, "a", "Running"), new ClusterNode(2, "b", "Unknown"));
      node.answers.put("SHOW CLUSTER", () -> new TSExecuteStatementResp(new TSStatus(803)));
      assertThat(connection.catalog().dataNodes()).isNull();
    }
  }

  private List<Series> series(int countBefore, int countAfter) {
    Iterator<Integer> counts = List.of(countBefore, countAfter).iterator();
    node.answers.put(
        "COUNT TIMESERIES root.`a`.**",
        () -> result("count(timeseries)", counts.next().toString()));
    List<Series> series = new ArrayList<>();
    try (Connection connection = node.open()) {
      connection.series("root.a", series::add);
    }
    return series;
  }

  private void currentRelease() {
    node.version = "2.0.10";
    node.answer(TREE_PRIVILEGES, SCOPES, "|root.**|READ_DATA", "r|root.**|READ_SCHEMA");
    node.answer(TABLE_PRIVILEGES, SCOPES, "|*.*|SELECT");
    node.answer(
        "SELECT * FROM information_schema.databases",
        "database|ttl(ms)",
        "information_schema|INF",
        "plant|INF");
    node.answer(
        "SELECT * FROM information_schema.columns",
        COLUMNS,
        "plant|t|time|TIMESTAMP|TIME|USING",
        "plant|t|going|INT32|FIELD|PRE_DELETE",
        "plant|view|time|TIMESTAMP|TIME|USING",
        "plant|going|time|TIMESTAMP|TIME|USING");
    node.answer(
        "SELECT * FROM information_schema.tables",
        "database|table_name|ttl(ms)|status|table_type",
        "plant|t|5|USING|BASE TABLE",
        "plant|view|INF|USING|VIEW FROM TREE",
        "plant|going|INF|PRE_DELETE|BASE TABLE",
        "plant|just_made|INF|USING|BASE TABLE");
  }
}
