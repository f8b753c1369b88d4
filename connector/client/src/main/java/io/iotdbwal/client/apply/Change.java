package io.iotdbwal.client.apply;

import org.jspecify.annotations.Nullable;

/** What one record of a data topic says. Changes are immutable. */
public sealed interface Change permits Insert, Delete {
  Source source();

  String database();

  /** The table, or null in the tree model. */
  @Nullable String table();
}
