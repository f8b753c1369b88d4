package io.iotdbwal.testing.servers;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iotdb.isession.SessionDataSet;
import org.apache.iotdb.rpc.IoTDBConnectionException;
import org.apache.iotdb.rpc.StatementExecutionException;
import org.apache.iotdb.session.Session;
import org.apache.tsfile.write.record.Tablet;
import org.jspecify.annotations.Nullable;

/**
 * A session with one DataNode, for one thread. It neither retries nor redirects, so a call that
 * returns was acknowledged once, and by way of that node.
 */
public final class IotdbClient implements AutoCloseable {
  private final Session session;
  private final boolean tableModel;

  IotdbClient(int port, String password, String dialect, @Nullable String database) {
    tableModel = dialect.equals("table");
    session =
        new Session.Builder()
            .host(Ports.HOST)
            .port(port)
            .username("root")
            .password(password)
            .sqlDialect(dialect)
            .database(database)
            .enableRedirection(false)
            .enableAutoFetch(false)
            .maxRetryCount(0)
            .build();
    try {
      session.open();
    } catch (IoTDBConnectionException e) {
      throw new SandboxException("Cannot connect to IoTDB on port " + port, e);
    }
  }

  public void execute(String sql) {
    try {
      session.executeNonQueryStatement(sql);
    } catch (IoTDBConnectionException | StatementExecutionException e) {
      throw new SandboxException("IoTDB did not acknowledge " + sql, e);
    }
  }

  /** Inserts a tablet: an aligned one in the tree model. */
  public void insert(Tablet tablet) {
    try {
      if (tableModel) {
        session.insertRelationalTablet(tablet);
      } else {
        session.insertAlignedTablet(tablet);
      }
    } catch (IoTDBConnectionException | StatementExecutionException e) {
      throw new SandboxException("IoTDB did not acknowledge a tablet", e);
    }
  }

  /** Inserts a tablet of the tree model whose series are not aligned. */
  public void insertUnaligned(Tablet tablet) {
    try {
      session.insertTablet(tablet);
    } catch (IoTDBConnectionException | StatementExecutionException e) {
      throw new SandboxException("IoTDB did not acknowledge a tablet", e);
    }
  }

  /** Gives each row as text by column name, with times as numbers and null cells left out. */
  public List<Map<String, String>> query(String sql) {
    try (SessionDataSet result = session.executeQueryStatement(sql)) {
      List<String> columns = result.getColumnNames();
      List<String> types = result.getColumnTypes();
      List<Map<String, String>> rows = new ArrayList<>();
      for (SessionDataSet.DataIterator cursor = result.iterator(); cursor.next(); ) {
        Map<String, String> row = new LinkedHashMap<>();
        for (int i = 0; i < columns.size(); i++) {
          String column = columns.get(i);
          boolean rowTime = column.equalsIgnoreCase("time");
          if (rowTime || !cursor.isNull(i + 1)) {
            boolean time = rowTime || types.get(i).equals("TIMESTAMP");
            row.put(column, time ? String.valueOf(cursor.getLong(i + 1)) : cursor.getString(i + 1));
          }
        }
        rows.add(row);
      }
      return rows;
    } catch (IoTDBConnectionException | StatementExecutionException e) {
      throw new SandboxException("IoTDB did not answer " + sql, e);
    }
  }

  /** IoTDB's own session, for the calls that have no short form here. */
  public Session session() {
    return session;
  }

  @Override
  public void close() {
    try {
      session.close();
    } catch (IoTDBConnectionException serverIsGone) {
      // The socket is closed all the same, and the session ended with its server.
    }
  }
}
