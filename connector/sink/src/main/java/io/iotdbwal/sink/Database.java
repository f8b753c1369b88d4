package io.iotdbwal.sink;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection that is opened when it is needed. Closing it rolls back what is not committed. */
final class Database implements AutoCloseable {
  /** A parameter that is an array. */
  static final class Array {
    final SqlType type;
    final @Nullable Object[] values;

    Array(SqlType type, int length) {
      this.type = type;
      values = type.newArray(length);
    }

    static Array of(SqlType type, Collection<?> values) {
      Array array = new Array(type, values.size());
      values.toArray(array.values);
      return array;
    }
  }

  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private static final Logger LOG = LoggerFactory.getLogger(Database.class);

  private final SinkConfig config;
  private final Dialect dialect;
  private @Nullable Connection connection;
  private String schema = "";

  Database(SinkConfig config) {
    this.config = config;
    dialect = config.dialect();
  }

  /** The same error, naming the table that was being written. */
  static SQLException inTable(String table, SQLException e) {
    return new SQLException(
        "In the table " + Json.quote(table) + ": " + e.getMessage(), e.getSQLState(), e);
  }

  Dialect dialect() {
    return dialect;
  }

  Connection connect() throws SQLException {
    if (connection != null) {
      return connection;
    }
    Connection opened = dialect.connect(config.url(), config.login());
    connection = opened;
    opened.setAutoCommit(false);
    List<String> current =
        query("SELECT current_schema() WHERE current_schema() IS NOT NULL", r -> r.getString(1));
    if (current.isEmpty()) {
      throw new ConnectException(
          "The schema for the copy does not exist, or the user may not use it. Create the one that"
              + " currentSchema names in connection.url");
    }
    schema = current.get(0);
    if (dialect == Dialect.POSTGRESQL) {
      String encoding = query("SHOW server_encoding", row -> row.getString(1)).get(0);
      if (!encoding.equals("UTF8")) {
        throw new ConnectException(
            "The database has the encoding " + encoding + ". Create one with ENCODING 'UTF8'");
      }
    }
    return opened;
  }

  void begin() throws SQLException {
    connect();
    for (String setting : dialect.transactionSettings()) {
      update(setting);
    }
  }

  void commit() throws SQLException {
    connect().commit();
  }

  /** A table's name for a statement. Without the schema it could name one of the system's. */
  String table(String name) {
    return SqlNames.quote(schema) + "." + SqlNames.quote(name);
  }

  /** The names of the schema's tables, views and indexes. */
  List<String> relations() throws SQLException {
    return query(
        "SELECT relname FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n"
            + " ON n.oid = c.relnamespace WHERE nspname = current_schema()",
        row -> row.getString(1));
  }

  int update(String sql, @Nullable Object... parameters) throws SQLException {
    try (PreparedStatement statement = connect().prepareStatement(sql)) {
      bind(statement, parameters);
      return statement.executeUpdate();
    }
  }

  <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... parameters)
      throws SQLException {
    try (PreparedStatement statement = connect().prepareStatement(sql)) {
      bind(statement, parameters);
      try (ResultSet rows = statement.executeQuery()) {
        List<T> read = new ArrayList<>();
        while (rows.next()) {
          read.add(reader.read(rows));
        }
        return read;
      }
    }
  }

  private void bind(PreparedStatement statement, @Nullable Object[] parameters)
      throws SQLException {
    for (int i = 0; i < parameters.length; i++) {
      if (parameters[i] instanceof Array array) {
        statement.setArray(i + 1, connect().createArrayOf(array.type.element, array.values));
      } else {
        statement.setObject(i + 1, parameters[i]);
      }
    }
  }

  @Override
  public void close() {
    try (Connection closing = connection) {
      connection = null;
    } catch (SQLException e) {
      LOG.warn("Cannot close the connection to the database: {}", e.getMessage());
    }
  }
}
