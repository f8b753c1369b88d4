package io.iotdbwal.connect.record;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.Insert;
import io.iotdbwal.change.TableDelete;
import org.jspecify.annotations.Nullable;

/** Gives each of a database's changes its topic. */
final class TopicRouter {
  private static final int MAX_CACHED_TABLES = 1000;

  private final @Nullable String deletesTopic;
  private final String treeTopic;
  private final BoundedCache<String, String> tableTopics;

  /** {@code deletesTopic} is null if deletes share the topics of inserts. */
  TopicRouter(String prefix, String database, @Nullable String deletesTopic) {
    this.deletesTopic = deletesTopic;
    treeTopic = TopicNames.ofTree(prefix, database);
    tableTopics =
        new BoundedCache<>(MAX_CACHED_TABLES, table -> TopicNames.ofTable(prefix, database, table));
  }

  String topic(Change change) {
    if (deletesTopic != null && !(change instanceof Insert)) {
      return deletesTopic;
    }
    if (change instanceof Insert insert && insert.table()) {
      return tableTopics.get(insert.target());
    }
    return change instanceof TableDelete delete ? tableTopics.get(delete.table()) : treeTopic;
  }
}
