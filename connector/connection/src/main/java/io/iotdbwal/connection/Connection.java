package io.iotdbwal.connection;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.Table;
import java.io.Closeable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A read-only connection to one DataNode, for one thread. Every method gives a whole answer or
 * throws a {@link ConnectionException}, after which the rows that a consumer has already been given
 * are only a part. It never reconnects: after {@link ConnectionException.Kind#UNREACHABLE}, open
 * another.
 */
public interface Connection extends Closeable {
  /**
   * Logs in at the first address that answers, and checks the user's privileges.
   *
   * @param expectedClusterId the cluster that the server must belong to, or null for any
   */
  static Connection open(ConnectionSettings settings, @Nullable String expectedClusterId) {
    return NodeConnection.open(settings, expectedClusterId);
  }

  Server server();

  /**
   * Reads the catalog. IoTDB hides from a user what the user may not read, so this checks the
   * privileges each time.
   */
  Catalog catalog();

  /**
   * Runs a query and gives its rows in order. The consumer may run further queries. An empty answer
   * of the tree model is checked against the user's privileges.
   *
   * @param database the table database that holds the tables which the query names without one
   */
  void query(Dialect dialect, @Nullable String database, String sql, Consumer<Row> rows);

  /** Gives each device of a table. */
  void devices(Table table, Consumer<TableDevice> devices);

  /** Gives each series of a tree database, but no view. */
  void series(String database, Consumer<Series> series);

  /** Any thread may call this, and a call that is waiting for IoTDB then fails. */
  @Override
  void close();
}
