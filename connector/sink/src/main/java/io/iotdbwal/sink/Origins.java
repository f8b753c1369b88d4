package io.iotdbwal.sink;

import io.iotdbwal.client.apply.Origin;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Numbers the origins of rows, in {@code iotdb_origins}. */
final class Origins {
  private static final Logger LOG = LoggerFactory.getLogger(Origins.class);

  private final Database database;
  private final Map<Origin, Integer> numbers = new HashMap<>();
  private int highest;

  Origins(Database database) throws SQLException {
    this.database = database;
    database
        .query(
            "SELECT cluster, node, region, id FROM " + database.table("iotdb_origins"),
            row ->
                Map.entry(
                    new Origin(row.getString(1), row.getInt(2), row.getString(3)), row.getInt(4)))
        .forEach(each -> remember(each.getKey(), each.getValue()));
  }

  @Nullable Integer find(Origin origin) {
    return numbers.get(origin);
  }

  /** Gives an origin's number, and stores the origin if it is new. */
  int add(Origin origin) throws SQLException {
    Integer known = numbers.get(origin);
    if (known != null) {
      return known;
    }
    if (numbers.keySet().stream()
        .anyMatch(
            o -> o.cluster().equals(origin.cluster()) && o.region().equals(origin.region()))) {
      LOG.warn(
          "The region {} now also comes from node {}. The copy has a row once for each node that"
              + " sent it",
          Json.quote(origin.region()),
          origin.node());
    }
    remember(origin, highest + 1);
    database.update(
        "INSERT INTO %s (id, cluster, node, region) VALUES (?,?,?,?)"
            .formatted(database.table("iotdb_origins")),
        highest,
        origin.cluster(),
        origin.node(),
        origin.region());
    return highest;
  }

  private void remember(Origin origin, int number) {
    numbers.put(origin, number);
    highest = Math.max(highest, number);
  }
}
