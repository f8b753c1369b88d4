package io.iotdbwal.sink;

import io.iotdbwal.client.apply.Change;
import io.iotdbwal.client.apply.Origin;
import io.iotdbwal.client.apply.Terms;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the {@link Terms} in {@code iotdb_terms}, and leaves out the changes that they ignore. */
final class StoredTerms {
  private static final Logger LOG = LoggerFactory.getLogger(StoredTerms.class);

  private record Sender(Origin origin, @Nullable Long term) {}

  private final Database database;
  private final Terms terms;
  private final Map<Terms.Key, Terms.Highest> stored = new HashMap<>();
  private final Set<Sender> ignored = new HashSet<>();

  StoredTerms(Database database) throws SQLException {
    this.database = database;
    database
        .query(
            "SELECT cluster, region, database_name, table_name, term, node FROM "
                + database.table("iotdb_terms"),
            row -> {
              String table = SqlText.unescape(row.getString(4));
              return Map.entry(
                  new Terms.Key(
                      row.getString(1),
                      row.getString(2),
                      SqlText.unescape(row.getString(3)),
                      table.isEmpty() ? null : table),
                  new Terms.Highest(row.getLong(5), row.getInt(6)));
            })
        .forEach(each -> stored.put(each.getKey(), each.getValue()));
    terms = new Terms(stored);
  }

  boolean ignores(Change change) {
    return terms.ignores(change);
  }

  /** The messages to apply. */
  List<Message> admit(List<Message> messages) {
    List<Message> admitted = new ArrayList<>(messages.size());
    for (Message message : messages) {
      if (message instanceof Message.Data data && !terms.admit(data.change())) {
        warnOnce(data.change());
      } else {
        admitted.add(message);
      }
    }
    return admitted;
  }

  /**
   * Stores the terms that have risen. They must be committed with the offsets, and not before: a
   * batch that is repeated would else lose an owner's changes, but not those that they overwrote.
   */
  void store() throws SQLException {
    for (Map.Entry<Terms.Key, Terms.Highest> each : terms.highest().entrySet()) {
      Terms.Key key = each.getKey();
      Terms.Highest highest = each.getValue();
      if (!highest.equals(stored.put(key, highest))) {
        database.update(
            """
            INSERT INTO %s (cluster, region, database_name, table_name, term, node)
            VALUES (?,?,?,?,?,?) ON CONFLICT (cluster, region, database_name, table_name)
            DO UPDATE SET term = excluded.term, node = excluded.node"""
                .formatted(database.table("iotdb_terms")),
            key.cluster(),
            key.region(),
            SqlText.escape(key.database()),
            SqlText.escape(Objects.requireNonNullElse(key.table(), "")),
            highest.term(),
            highest.node());
      }
    }
  }

  private void warnOnce(Change change) {
    Origin origin = change.source().origin();
    Long term = change.source().term();
    if (ignored.add(new Sender(origin, term))) {
      Terms.Highest highest = Objects.requireNonNull(terms.highest().get(Terms.Key.of(change)));
      LOG.warn(
          "Ignoring the records of the region {} from node {} that have {}, since node {} has sent"
              + " the term {}",
          Json.quote(origin.region()),
          origin.node(),
          term == null ? "no term" : "the term " + term,
          highest.node(),
          highest.term());
    }
  }
}
