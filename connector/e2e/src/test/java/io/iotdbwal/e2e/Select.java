package io.iotdbwal.e2e;

import io.iotdbwal.e2e.Replica.Cell;
import io.iotdbwal.testing.servers.IotdbClient;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What SELECT returns, as the cells of a {@link Replica}. */
final class Select {
  private Select() {}

  static Map<Cell, String> tree(IotdbClient client, String database) {
    Map<Cell, String> cells = new HashMap<>();
    for (Map<String, String> row : client.query("SELECT * FROM " + database + ".**")) {
      long time = Long.parseLong(row.remove("Time"));
      row.forEach(
          (series, value) -> {
            int dot = series.lastIndexOf('.');
            cells.put(
                new Cell(List.of(series.substring(0, dot)), time, series.substring(dot + 1)),
                value);
          });
    }
    return cells;
  }

  /** The table {@code pump}, whose tags are {@code line} and {@code unit}. */
  static Map<Cell, String> pumps(IotdbClient client) {
    Map<Cell, String> cells = new HashMap<>();
    for (Map<String, String> row : client.query("SELECT * FROM pump")) {
      long time = Long.parseLong(row.remove("time"));
      List<String> tags = Arrays.asList(row.remove("line"), row.remove("unit"));
      row.forEach((column, value) -> cells.put(new Cell(tags, time, column), value));
    }
    return cells;
  }
}
