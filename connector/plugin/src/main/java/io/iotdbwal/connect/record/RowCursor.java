package io.iotdbwal.connect.record;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.Insert;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.RegionIdentity;
import io.iotdbwal.source.SourceEvent;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A place in a step, moved on by the formats as they make records. */
final class RowCursor {
  final RegionIdentity origin;
  final String regionKey;

  /** The JSON size of the texts that all the region's records have. */
  final long originBytes;

  final SourceEvent.Changes step;

  /** The index of the current change, and the row and column in it. */
  int change;

  int row;
  int column;

  /** The rows of the changes before the current one. */
  private int rowsBefore;

  /** Of the current row, once asked for. */
  private @Nullable Map<String, String> tags;

  private @Nullable String deviceKey;

  RowCursor(RegionIdentity origin, String regionKey, long originBytes, SourceEvent.Changes step) {
    this.origin = origin;
    this.regionKey = regionKey;
    this.originBytes = originBytes;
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

  /** The current row's tags. */
  Map<String, String> tags(Insert insert) {
    if (tags == null) {
      tags = Devices.tags(insert, row);
    }
    return tags;
  }

  /** The current row's key. */
  String key(Insert insert, RecordSettings settings) {
    if (!settings.keysByDevice()) {
      return regionKey;
    }
    if (deviceKey == null) {
      deviceKey = insert.table() ? Devices.key(insert.target(), tags(insert)) : insert.target();
    }
    return deviceKey;
  }

  /** An upper bound on the texts that say where a row belongs. */
  long addressBytes(Insert insert, String key) {
    return originBytes + JsonSize.widest(insert.target()) + JsonSize.widest(key);
  }

  void passRows(int count) {
    row += count;
    column = 0;
    tags = null;
    deviceKey = null;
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
