package io.iotdbwal.change;

/** A run of inserted rows, or one alternative of a delete. */
public sealed interface Change permits Insert, Delete {
  /** The number of rows. A delete counts as one. */
  default int rows() {
    return 1;
  }
}
