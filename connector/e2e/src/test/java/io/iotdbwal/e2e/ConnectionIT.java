package io.iotdbwal.e2e;

import static io.iotdbwal.connection.ConnectionException.Kind.QUERY_FAILED;
import static io.iotdbwal.connection.ConnectionException.Kind.REFUSED;
import static io.iotdbwal.connection.ConnectionException.Kind.UNREACHABLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.ClusterNode;
import io.iotdbwal.catalog.Database;
import io.iotdbwal.catalog.ReplicaSet;
import io.iotdbwal.catalog.Table;
import io.iotdbwal.catalog.TreeTtl;
import io.iotdbwal.catalog.TreeTtls;
import io.iotdbwal.change.Column;
import io.iotdbwal.change.Column.Category;
import io.iotdbwal.change.DataType;
import io.iotdbwal.connection.Address;
import io.iotdbwal.connection.Connection;
import io.iotdbwal.connection.ConnectionException;
import io.iotdbwal.connection.ConnectionSettings;
import io.iotdbwal.connection.Dialect;
import io.iotdbwal.connection.Row;
import io.iotdbwal.connection.Series;
import io.iotdbwal.connection.Server;
import io.iotdbwal.connection.Sql;
import io.iotdbwal.connection.TableDevice;
import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.IotdbUser;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.write.record.Tablet;
import org.apache.tsfile.write.schema.MeasurementSchema;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The connection to a real IoTDB, as a user who cannot write. */
@ExtendWith(EndToEnd.class)
class ConnectionIT {
  private static final String TYPED_VALUES =
      "true, -2147483648, 9223372036854775807, 1.2345678, 0.1234567890123456789, '温''度', '',"
          + " X'00ff80', '2024-02-29', -5";

  @Test
  void describesTheClusterAndCannotWrite(Scenario s) {
    s.write(1, 1);
    try (Connection connection = open(s);
        Connection root = Connection.open(s.node.cluster().root().settings(), null);
        IotdbClient tree = s.node.tree();
        IotdbClient table = s.node.table(null)) {
      String cluster = tree.query("SHOW CLUSTERID").get(0).get("ClusterId");
      String version = tree.query("SHOW VERSION").get(0).get("Version");
      assertThat(connection.server()).isEqualTo(new Server(cluster, version, "ms", 1, false, true));
      assertThat(connection.catalog().dataNodes())
          .containsExactly(new ClusterNode(1, "127.0.0.1", "Running"));
      assertThat(connection.catalog().treeRegions()).isNull();

      table.execute("CREATE DATABASE " + s.name);
      table.execute("CREATE TABLE " + s.name + ".t (v INT32 FIELD)");
      table.execute("INSERT INTO " + s.name + ".t(time, v) VALUES (1, 1)");
      assertThat(root.catalog().treeRegions())
          .containsExactly(
              new ReplicaSet(regionOf(s, s.database), s.database, Map.of(1, "Running")));
      assertThat(connection.catalog().tableRegions())
          .containsExactly(new ReplicaSet(regionOf(s, s.name), s.name, Map.of(1, "Running")));

      String insert = "INSERT INTO " + s.database + ".d(time, v) VALUES (1, 1)";
      assertFails(() -> rows(connection, Dialect.TREE, null, insert), REFUSED, "WRITE_");
    }
  }

  @Test
  void wrongPasswordAndOtherClusterAreRefused(Scenario s) {
    ConnectionSettings good = s.node.cluster().reader().settings();
    ConnectionSettings wrong = new ConnectionSettings(good.nodes(), "reader", "Not_it_1234", null);
    ConnectionSettings nobody = new ConnectionSettings(good.nodes(), "ghost", "Not_it_1234", null);

    assertFails(() -> Connection.open(wrong, null), REFUSED, "Check iotdb.user and iotdb.password");
    assertFails(() -> Connection.open(nobody, null), REFUSED, "refuses the user ghost");
    assertFails(() -> Connection.open(good, "other"), REFUSED, "the DataNode's folder to other");
  }

  @Test
  void triesTheAddressesInOrder(Scenario s) throws IOException {
    ConnectionSettings good = s.node.cluster().reader().settings();
    Address down = closedPort(s);
    List<Address> both = List.of(down, good.nodes().get(0));

    try (Connection connection =
        Connection.open(new ConnectionSettings(both, "reader", good.password(), null), null)) {
      assertThat(connection.catalog().dataNodes()).hasSize(1);
    }
    assertFails(
        () -> Connection.open(new ConnectionSettings(List.of(down), "reader", "x", null), null),
        UNREACHABLE,
        "Cannot reach IoTDB at " + down);
  }

  @Test
  void answerThatIsEmptyForWantOfAPrivilegeIsAnError(Scenario s) {
    s.write(1, 1);
    IotdbUser user = s.node.cluster().createUser("half-blind");
    String grant = "GRANT READ_DATA, READ_SCHEMA ON root.** TO USER `half-blind`";
    String select = "SELECT ** FROM " + s.database;
    try (IotdbClient admin = s.node.tree()) {
      admin.execute("GRANT READ_DATA, READ_SCHEMA ON root.other.** TO USER `half-blind`");
      assertFails(() -> Connection.open(user.settings(), null), REFUSED, grant);

      admin.execute(grant);
      try (Connection connection = Connection.open(user.settings(), null)) {
        assertThat(rows(connection, Dialect.TREE, null, select)).hasSize(1);
        admin.execute("REVOKE READ_DATA, READ_SCHEMA ON root.** FROM USER `half-blind`");

        assertFails(connection::catalog, REFUSED, grant);
        assertFails(() -> connection.series(s.database, series -> {}), REFUSED, grant);
        assertFails(() -> rows(connection, Dialect.TREE, null, select), REFUSED, grant);

        admin.execute("CREATE ROLE readers");
        admin.execute("GRANT READ_DATA, READ_SCHEMA ON root.** TO ROLE readers");
        admin.execute("GRANT ROLE readers TO `half-blind`");
        assertThat(connection.catalog().database(s.database)).isNotNull();
      }
    }
  }

  @Test
  void tableNamesWithQuotesBackquotesAndDotsStayText(Scenario s) {
    String name = "t.\"x`'; drop table t";
    String quoted = s.name + ".\"t.\"\"x`'; drop table t\"";
    try (Connection connection = open(s);
        IotdbClient admin = s.node.table(null)) {
      admin.execute("CREATE DATABASE " + s.name + " WITH (TTL=86400000)");
      admin.execute(
          "CREATE TABLE %s (\"z\"\"\" STRING TAG, \"a.`\" STRING ATTRIBUTE, v INT32 FIELD)"
              .formatted(quoted));
      admin.execute("ALTER TABLE " + quoted + " ADD COLUMN b STRING TAG");
      admin.execute(
          ("INSERT INTO %s(time, \"z\"\"\", b, \"a.`\", v) VALUES (now(), 'it''s\\', 'null', 'x', 1),"
                  + " (now(), null, '', null, 2)")
              .formatted(quoted));

      Catalog catalog = connection.catalog();
      Table table = catalog.table(s.name, name);
      assertThat(catalog.databases()).containsExactly(new Database(s.name, true, 86_400_000L));
      assertThat(catalog.tables()).containsExactly(table);
      assertThat(table.ttlMillis()).isEqualTo(86_400_000L);
      assertThat(table.columns())
          .containsExactly(
              new Column("time", DataType.TIMESTAMP, Category.TIME),
              new Column("z\"", DataType.STRING, Category.TAG),
              new Column("a.`", DataType.STRING, Category.ATTRIBUTE),
              new Column("v", DataType.INT32, Category.FIELD),
              new Column("b", DataType.STRING, Category.TAG));

      List<TableDevice> devices = new ArrayList<>();
      connection.devices(table, devices::add);
      assertThat(devices)
          .containsExactlyInAnyOrder(
              new TableDevice(Map.of("z\"", "it's\\", "b", "null"), Map.of("a.`", "x")),
              new TableDevice(Map.of("b", ""), Map.of()));
      String select =
          "SELECT v FROM %s WHERE %s = %s"
              .formatted(Sql.identifier(name), Sql.identifier("z\""), Sql.literal("it's\\"));
      assertThat(rows(connection, Dialect.TABLE, s.name, select)).containsExactly(List.of(1));

      admin.execute("ALTER TABLE " + quoted + " ADD COLUMN c STRING TAG");
      assertFails(() -> connection.devices(table, device -> {}), QUERY_FAILED, "have changed");
    }
  }

  @Test
  void treeNamesComeBackFitForAQuery(Scenario s) {
    String device = s.database + ".`d.``1`";
    String measurement = "`s.``\"'`";
    try (Connection connection = open(s);
        IotdbClient admin = s.node.tree()) {
      admin.execute(
          "CREATE TIMESERIES %s.%s WITH DATATYPE=INT32, ENCODING=RLE, 'LOSS'='SDT', 'COMPDEV'='2'"
              .formatted(device, measurement));
      admin.execute("CREATE TIMESERIES " + s.database + ".v WITH DATATYPE=TEXT, ENCODING=PLAIN");
      admin.execute("INSERT INTO %s(time, %s) VALUES (now(), 7)".formatted(device, measurement));
      admin.execute("SET TTL TO " + device + " 3600000");
      s.closeAfter(() -> unsetTtl(s, device));

      List<Series> series = new ArrayList<>();
      connection.series(s.database, series::add);
      assertThat(series)
          .containsExactlyInAnyOrder(
              new Series(device, measurement, "INT32", "RLE", true),
              new Series(s.database, "v", "TEXT", "PLAIN", false));
      assertThat(rows(connection, Dialect.TREE, null, "SELECT " + measurement + " FROM " + device))
          .containsExactly(List.of(7));
      Catalog catalog = connection.catalog();
      assertThat(catalog.databases()).containsExactly(new Database(s.database, false, null));
      assertThat(catalog.treeTtls())
          .contains(new TreeTtl("root.**", null), new TreeTtl(device, 3_600_000L));
    }
  }

  /** The rule that 2.0.1-beta adds is in force, so a catalog without it would hide an expiry. */
  @Test
  void tableDatabasesTtlAlsoExpiresTheTreeDatabaseOfItsName(Scenario s) {
    String device = "root." + s.name + ".d";
    try (Connection connection = open(s);
        IotdbClient tree = s.node.tree();
        IotdbClient table = s.node.table(null)) {
      tree.execute("INSERT INTO " + device + "(time, v) VALUES (1, 1)");
      table.execute("CREATE DATABASE " + s.name + " WITH (TTL=3600000)");

      assertThat(rows(connection, Dialect.TREE, null, "SELECT v FROM " + device)).isEmpty();
      assertThat(TreeTtls.of(connection.catalog().treeTtls()).millisOf(device))
          .isEqualTo(3_600_000L);
    }
  }

  @Test
  void everyTypeIsExactInBothModelsAndInAnyOrderOfColumns(Scenario s) {
    List<String> types =
        List.of("BOOLEAN INT32 INT64 FLOAT DOUBLE TEXT STRING BLOB DATE TIMESTAMP".split(" "));
    List<String> names = IntStream.range(0, 10).mapToObj(i -> "c" + i * 7 % 10).toList();
    String columns = String.join(", ", names);
    List<Object> expected =
        List.of(
            true,
            Integer.MIN_VALUE,
            Long.MAX_VALUE,
            1.2345678f,
            0.1234567890123456789,
            HexFormat.of().formatHex("温'度".getBytes(UTF_8)),
            "",
            "00ff80",
            20240229,
            -5L);
    List<Object> sparse = Arrays.asList(new Object[10]);
    sparse.set(0, false);
    try (Connection connection = open(s);
        IotdbClient tree = s.node.tree();
        IotdbClient table = s.node.table(null)) {
      table.execute("CREATE DATABASE " + s.name);
      table.execute("CREATE TABLE " + s.name + ".t (id STRING TAG)");
      for (int i = 0; i < 10; i++) {
        String column = names.get(i) + " " + types.get(i);
        table.execute("ALTER TABLE %s.t ADD COLUMN %s FIELD".formatted(s.name, column));
        tree.execute("CREATE TIMESERIES %s.d.%s".formatted(s.database, column));
      }
      for (Dialect dialect : Dialect.values()) {
        String target = dialect == Dialect.TREE ? s.database + ".d" : s.name + ".t";
        IotdbClient admin = dialect == Dialect.TREE ? tree : table;
        admin.execute(
            "INSERT INTO %s(time, %s) VALUES (1, %s)".formatted(target, columns, TYPED_VALUES));
        admin.execute("INSERT INTO %s(time, c0) VALUES (2, false)".formatted(target));

        assertThat(rows(connection, dialect, null, "SELECT " + columns + " FROM " + target))
            .containsExactly(expected, sparse);
      }
    }
  }

  @Test
  void longAnswerIsWholeAndOneThatIsKilledIsAnError(Scenario s) {
    int count = 200_000;
    Tablet tablet =
        new Tablet(s.database + ".d", List.of(new MeasurementSchema("v", TSDataType.INT32)), count);
    for (int i = 0; i < count; i++) {
      tablet.addTimestamp(i, i);
      tablet.addValue("v", i, i);
    }
    String select = "SELECT v FROM " + s.database + ".d";
    try (Connection connection = open(s);
        IotdbClient admin = s.node.tree()) {
      admin.insert(tablet);
      LongStream.Builder times = LongStream.builder();
      connection.query(Dialect.TREE, null, select, row -> times.add(row.time()));
      assertThat(times.build().toArray()).isEqualTo(LongStream.range(0, count).toArray());

      assertFails(
          () ->
              connection.query(
                  Dialect.TREE,
                  null,
                  select,
                  row -> {
                    if (row.time() == 0) {
                      admin.execute("KILL ALL QUERIES");
                    }
                  }),
          QUERY_FAILED,
          select);
      assertThat(rows(connection, Dialect.TREE, null, select + " WHERE time = 5"))
          .containsExactly(List.of(5));
    }
  }

  static void assertFails(ThrowingCallable call, ConnectionException.Kind kind, String text) {
    assertThatThrownBy(call)
        .hasMessageContaining(text)
        .isInstanceOfSatisfying(
            ConnectionException.class, e -> assertThat(e.kind()).isEqualTo(kind));
  }

  /** A port that this test holds, and on which nothing listens. */
  static Address closedPort(Scenario s) throws IOException {
    Socket holder = s.closeAfter(new Socket());
    holder.bind(new InetSocketAddress(s.node.host(), 0));
    return new Address(s.node.host(), holder.getLocalPort());
  }

  private static Connection open(Scenario s) {
    return Connection.open(s.node.cluster().reader().settings(), null);
  }

  private static int regionOf(Scenario s, String database) {
    String folder = s.node.walFolders(database).get(0).getFileName().toString();
    return Integer.parseInt(folder.substring(database.length() + 1));
  }

  private static void unsetTtl(Scenario s, String path) {
    try (IotdbClient admin = s.node.tree()) {
      admin.execute("UNSET TTL FROM " + path);
    }
  }

  /** Bytes are given in hexadecimal. */
  private static List<List<Object>> rows(
      Connection connection, Dialect dialect, String database, String sql) {
    List<List<Object>> rows = new ArrayList<>();
    connection.query(dialect, database, sql, row -> rows.add(values(row)));
    return rows;
  }

  private static List<Object> values(Row row) {
    return IntStream.range(0, row.names().size())
        .mapToObj(row::value)
        .map(value -> value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value)
        .toList();
  }
}
