package io.iotdbwal.client.apply;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Removes each cell that any alternative covers, among the earlier changes of its own origin. With
 * a {@link Source#term term}, that is among those of its region from every node.
 */
public final class Delete implements Change {
  private final Source source;
  private final String database;
  private final @Nullable String table;
  private final List<Deletion> alternatives;

  Delete(Source source, String database, @Nullable String table, List<Deletion> alternatives) {
    this.source = source;
    this.database = database;
    this.table = table;
    this.alternatives = List.copyOf(alternatives);
  }

  @Override
  public Source source() {
    return source;
  }

  @Override
  public String database() {
    return database;
  }

  @Override
  public @Nullable String table() {
    return table;
  }

  /** The alternatives. One that has several paths in the record is here once for each path. */
  public List<Deletion> alternatives() {
    return alternatives;
  }

  @Override
  public String toString() {
    return "Delete of " + alternatives + " from " + source;
  }
}
