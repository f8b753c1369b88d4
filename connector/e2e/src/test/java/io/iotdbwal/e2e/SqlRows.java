package io.iotdbwal.e2e;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Reads a JDBC query's rows in the form that {@code IotdbClient.query} gives. */
final class SqlRows {
  private SqlRows() {}

  static List<Map<String, String>> query(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      ResultSetMetaData columns = result.getMetaData();
      List<Map<String, String>> rows = new ArrayList<>();
      while (result.next()) {
        Map<String, String> row = new HashMap<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
          Object value = result.getObject(i);
          int type = columns.getColumnType(i);
          if (value != null) {
            row.put(
                columns.getColumnLabel(i),
                type == Types.BLOB || type == Types.BINARY
                    ? "0x" + HexFormat.of().formatHex(result.getBytes(i))
                    : value.toString());
          }
        }
        rows.add(row);
      }
      return rows;
    }
  }
}
