package io.iotdbwal.sink;

import io.iotdbwal.client.apply.Origin;
import io.iotdbwal.client.apply.Source;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Numbers the origins of rows, in {@code iotdb_origins}. All owners of a region store their rows
 * under its first origin.
 */
final class Origins {
  private static final Logger LOG = LoggerFactory.getLogger(Origins.class);

  private record Region(String cluster, String name) {
    static Region of(Origin origin) {
      return new Region(origin.cluster(), origin.region());
    }
  }

  private final Database database;
  private final Map<Origin, Integer> numbers = new HashMap<>();
  private final Map<Region, List<Integer>> byRegion = new HashMap<>();
  private int highest;

  Origins(Database database) throws SQLException {
    this.database = database;
    database
        .query(
            "SELECT cluster, node, region, id FROM %s ORDER BY id"
                .formatted(database.table("iotdb_origins")),
            row ->
                Map.entry(
                    new Origin(row.getString(1), row.getInt(2), row.getString(3)), row.getInt(4)))
        .forEach(each -> remember(each.getKey(), each.getValue()));
  }

  /** The numbers of the origins whose rows a change reaches, the lowest first. */
  List<Integer> reachedBy(Source source) {
    if (source.term() != null) {
      return byRegion.getOrDefault(Region.of(source.origin()), List.of());
    }
    Integer own = numbers.get(source.origin());
    return own == null ? List.of() : List.of(own);
  }

  /** Gives the number for an insert's rows, and stores its origin if there is none. */
  int add(Source source) throws SQLException {
    List<Integer> known = reachedBy(source);
    if (!known.isEmpty()) {
      return known.get(0);
    }
    Origin origin = source.origin();
    if (byRegion.containsKey(Region.of(origin))) {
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
    byRegion.computeIfAbsent(Region.of(origin), region -> new ArrayList<>()).add(number);
    highest = Math.max(highest, number);
  }
}
