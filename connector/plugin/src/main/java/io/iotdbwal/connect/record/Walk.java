package io.iotdbwal.connect.record;

import io.iotdbwal.format.Change;
import io.iotdbwal.replay.Position;
import io.iotdbwal.replay.Step;

/** A place in a step, moved on by the formats as they make records. */
final class Walk {
  final Origin origin;
  final String regionKey;
  final Step.Changes step;

  /** The index of the current change, and the row and column in it. */
  int change;

  int row;
  int column;

  /** The rows of the changes before the current one. */
  private int rowsBefore;

  Walk(Origin origin, String regionKey, Step.Changes step) {
    this.origin = origin;
    this.regionKey = regionKey;
    this.step = step;
    passRows(step.start().row());
    column = step.start().column();
  }

  boolean done() {
    return change == step.changes().size();
  }

  Change current() {
    return step.changes().get(change);
  }

  /** The row's number in its entry. */
  int entryRow() {
    return rowsBefore + row;
  }

  Position position() {
    return step.start().at(entryRow(), column);
  }

  void passRows(int count) {
    row += count;
    column = 0;
    while (!done() && row >= current().rows()) {
      row -= current().rows();
      rowsBefore += current().rows();
      change++;
    }
  }

  void passChange() {
    passRows(current().rows() - row);
  }
}
