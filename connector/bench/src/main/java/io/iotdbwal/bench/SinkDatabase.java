package io.iotdbwal.bench;

import io.iotdbwal.testing.servers.PostgresServer;
import io.iotdbwal.testing.servers.SandboxException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A database that lives for one run of a sink. */
final class SinkDatabase implements AutoCloseable {
  private interface RowAction {
    void accept(ResultSet row) throws SQLException;
  }

  final PostgresServer.Database login;
  private final PostgresServer server;
  private final String name;

  SinkDatabase(PostgresServer server, String name) {
    this.server = server;
    this.name = name;
    login = server.createDatabase(name);
  }

  void execute(List<String> statements) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new SandboxException("PostgreSQL refused " + statements, e);
    }
  }

  /** Checks every value in a sink's table, and only then tells when its rows were written. */
  CommitTimes check(SinkSetup sink) {
    RecordedBacklog backlog = sink.input().backlog;
    List<String> columns = backlog.workload().columnNames();
    Tally tally = new Tally();
    forEach(
        sink.rowQuery(),
        row -> {
          long key = tally.row(row.getString(1), row.getLong(2));
          for (int column = 0; column < columns.size(); column++) {
            double value = row.getDouble(3 + column);
            if (row.wasNull()) {
              throw new SandboxException(sink.label() + " left a null in " + columns.get(column));
            }
            tally.add(Tally.cell(key, columns.get(column).hashCode(), value));
          }
        });
    tally.require(backlog.expected(), sink.label());
    CommitTimes times = new CommitTimes();
    forEach(
        "SELECT pg_xact_commit_timestamp(xmin), count(*) FROM " + sink.table() + " GROUP BY xmin",
        row -> times.add(row.getTimestamp(1).toInstant(), row.getLong(2)));
    return times;
  }

  /** Drops the database, so that the next run starts after a checkpoint. */
  @Override
  public void close() {
    server.dropDatabase(name);
  }

  private void forEach(String query, RowAction action) {
    try (Connection connection = connect();
        PreparedStatement statement = connection.prepareStatement(query)) {
      // The driver streams a result only inside a transaction.
      connection.setAutoCommit(false);
      statement.setFetchSize(10_000);
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          action.accept(rows);
        }
      }
    } catch (SQLException e) {
      throw new SandboxException("PostgreSQL refused " + query, e);
    }
  }

  /** The parameter makes results binary, which spares printing and parsing each double. */
  private Connection connect() throws SQLException {
    return DriverManager.getConnection(
        login.url() + "?prepareThreshold=-1", login.user(), login.password());
  }
}
