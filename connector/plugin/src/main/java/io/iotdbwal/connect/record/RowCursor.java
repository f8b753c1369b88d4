package io.iotdbwal.connect.record;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.Column;
import io.iotdbwal.change.Insert;
import io.iotdbwal.connect.record.layout.Device;
import io.iotdbwal.io.Text;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.ResyncReason;
import io.iotdbwal.source.SourceEvent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first cell of an event that is still to be published. Only {@link RecordSplitter} has it. */
final class RowCursor {
  private final SourceEvent.Changes event;
  private final @Nullable String snapshot;
  private int changeIndex;

  /** The rows of the changes before the current one. */
  private int rowsBefore;

  private int row;
  private int column;

  /** Shared by the current row's cells, so that its tags are read once. */
  private @Nullable Device device;

  RowCursor(SourceEvent.Changes event) {
    this.event = event;
    this.snapshot = event.snapshot() == null ? null : Text.label(event.snapshot());
    if (snapshot == null) {
      passRows(event.start().row());
    } else {
      rowsBefore = event.start().row();
      passRows(0);
    }
    column = event.start().column();
  }

  boolean done() {
    return changeIndex == event.changes().size();
  }

  int changeIndex() {
    return changeIndex;
  }

  Change change() {
    return event.changes().get(changeIndex);
  }

  /** The row's index in the current change. */
  int row() {
    return row;
  }

  int column() {
    return column;
  }

  long searchIndex() {
    return event.searchIndex();
  }

  boolean isReplicated() {
    return event.isReplicated();
  }

  /** The value of {@code source.snapshot}. */
  @Nullable String snapshot() {
    return snapshot;
  }

  /**
   * A cursor that starts again at a row of a resync, with that row split in two. Its later rows
   * move up by one, which is harmless, since no offset points into a resync chunk.
   *
   * @param index of the row's change
   * @return null if the row is from the log, or cannot be split
   */
  @Nullable RowCursor splitting(int index, InsertPart row) {
    ResyncReason reason = event.snapshot();
    List<Change> parts = reason == null ? null : InsertView.splitRow(row.insert(), row.row());
    if (reason == null || parts == null) {
      return null;
    }
    parts.addAll(event.changes().subList(index + 1, event.changes().size()));
    return new RowCursor(SourceEvent.Changes.ofResync(row.at(), parts, 0, event.after(), reason));
  }

  Position position() {
    return event.start().at(rowsBefore + row, column);
  }

  /** Where to resume once everything before the cursor is published. */
  Checkpoint checkpoint() {
    return done() ? event.after() : event.inside(rowsBefore + row, column);
  }

  /** The row of an insert, or the cell, at which this stands. */
  InsertPart part(boolean wholeRow) {
    Insert insert = (Insert) change();
    if (device == null) {
      device = new Device(insert, row);
    }
    return new InsertPart(position(), insert, row, device, wholeRow);
  }

  /**
   * Moves to the row's first field or attribute that is not null, from a column on. Returns false,
   * without moving, if there is none.
   */
  boolean seekCell(int from) {
    Insert insert = (Insert) change();
    for (int i = from; i < insert.columns().size(); i++) {
      if (!insert.isNull(row, i) && insert.columns().get(i).category() != Column.Category.TAG) {
        column = i;
        return true;
      }
    }
    return false;
  }

  void passRow() {
    passRows(1);
  }

  void passChange() {
    passRows(change().rows() - row);
  }

  private void passRows(int count) {
    row += count;
    column = 0;
    device = null;
    while (!done() && row >= change().rows()) {
      row -= change().rows();
      rowsBefore += change().rows();
      changeIndex++;
    }
  }
}
