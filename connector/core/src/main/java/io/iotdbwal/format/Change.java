package io.iotdbwal.format;

/** A part of an entry: a run of inserted rows, or one alternative of a delete. */
public sealed interface Change permits Insert, TreeDelete, TableDelete {
  /** How far this change moves the row number within its entry. */
  default int rows() {
    return 1;
  }
}
