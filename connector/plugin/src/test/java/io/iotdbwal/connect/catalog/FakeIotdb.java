package io.iotdbwal.connect.catalog;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.Database;
import io.iotdbwal.catalog.Table;
import io.iotdbwal.catalog.TreeTtl;
import io.iotdbwal.change.Column;
import io.iotdbwal.change.Column.Category;
import io.iotdbwal.change.DataType;
import io.iotdbwal.connection.Connection;
import io.iotdbwal.connection.ConnectionException;
import io.iotdbwal.connection.ConnectionException.Kind;
import io.iotdbwal.connection.TableDevice;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The answers of an IoTDB whose tables are all in the database {@code plant}. */
public final class FakeIotdb {
  final List<Database> databases = new ArrayList<>(List.of(new Database("plant", true, null)));
  final Map<String, Table> tables = new TreeMap<>();
  final List<TreeTtl> treeTtls = new ArrayList<>();

  /** By table, then by the tag {@code line}: the attribute {@code maker}. */
  final Map<String, Map<String, String>> makers = new HashMap<>();

  /** By table: what happens after its first device was given. */
  final Map<String, Runnable> midway = new HashMap<>();

  Runnable duringLogin = () -> {};
  Kind failure;
  int logins;
  int openConnections;
  int catalogQueries;
  int deviceQueries;
  private int restarts;

  static Runnable failing(Kind kind) {
    return () -> {
      throw new ConnectionException(kind, "It is " + kind);
    };
  }

  /**
   * Creates or alters a table with the tag {@code line}, the attribute {@code maker} and fields.
   */
  public FakeIotdb table(String name, Long ttlMillis, String... fields) {
    List<Column> columns = new ArrayList<>();
    columns.add(new Column("time", DataType.TIMESTAMP, Category.TIME));
    columns.add(new Column("line", DataType.STRING, Category.TAG));
    columns.add(new Column("maker", DataType.STRING, Category.ATTRIBUTE));
    for (String field : fields) {
      columns.add(new Column(field, DataType.INT32, Category.FIELD));
    }
    tables.put(name, new Table("plant", name, columns, ttlMillis));
    makers.putIfAbsent(name, new LinkedHashMap<>());
    return this;
  }

  /** A null maker is a device with no attribute. */
  FakeIotdb device(String table, String line, String maker) {
    makers.get(table).put(line, maker);
    return this;
  }

  void drop(String table) {
    tables.remove(table);
    makers.remove(table);
  }

  /** Breaks the connections that are open. */
  void restart() {
    restarts++;
  }

  @SuppressWarnings("unchecked")
  public Connection open() {
    logins++;
    duringLogin.run();
    int run = restarts;
    check(run);
    openConnections++;
    return (Connection)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Connection.class},
            (proxy, method, arguments) -> {
              switch (method.getName()) {
                case "catalog" -> {
                  check(run);
                  return catalog();
                }
                case "devices" ->
                    devices((Table) arguments[0], (Consumer<TableDevice>) arguments[1]);
                case "close" -> openConnections--;
                default -> throw new UnsupportedOperationException(method.getName());
              }
              return null;
            });
  }

  private Catalog catalog() {
    catalogQueries++;
    return new Catalog(
        catalogQueries,
        catalogQueries,
        List.copyOf(databases),
        List.copyOf(tables.values()),
        List.copyOf(treeTtls));
  }

  private void devices(Table table, Consumer<TableDevice> devices) {
    deviceQueries++;
    makers
        .get(table.name())
        .forEach(
            (line, maker) -> {
              devices.accept(
                  new TableDevice(
                      Map.of("line", line), maker == null ? Map.of() : Map.of("maker", maker)));
              midway.getOrDefault(table.name(), () -> {}).run();
            });
  }

  private void check(int run) {
    if (failure != null || run != restarts) {
      failing(failure == null ? Kind.UNREACHABLE : failure).run();
    }
  }
}
