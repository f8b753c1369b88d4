package io.iotdbwal.connect.record;

import io.iotdbwal.change.Insert;
import org.jspecify.annotations.Nullable;

/** One of the values of {@code record.format}. */
interface InsertFormat {
  /**
   * Makes the next piece of the insert at which the walk stands, and moves the walk past it. Null
   * if the walk moved without one.
   */
  @Nullable FormatResult next(RowCursor walk, Insert insert, String topic);

  /** Deletes share a topic with inserts, so their schemas must agree. */
  DeleteFormat deletes();
}
