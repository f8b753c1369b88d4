package io.iotdbwal.client.apply;

import java.util.List;

/** Names the tags that a delete gives by position alone. */
@FunctionalInterface
public interface TagOrder {
  /** Enough for the tree model, and for deletes that name their tags. */
  TagOrder UNKNOWN = (database, table) -> List.of();

  /** A table's tag columns, as {@code DESCRIBE} listed them at the time of the delete. */
  List<String> of(String database, String table);
}
