package io.iotdbwal.change;

/** One alternative of a delete. Times are inclusive, and their extremes mean unbounded. */
public sealed interface Delete extends Change permits TreeDelete, TableDelete {
  long from();

  long to();

  /** The same delete, of other times. */
  Delete during(TimeRange range);
}
