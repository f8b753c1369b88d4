package io.iotdbwal.sink;

import io.iotdbwal.client.apply.Device;
import io.iotdbwal.client.apply.Insert;
import io.iotdbwal.sink.StoredSeries.Scope;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Adds an insert's rows to the pending ones, until those are flushed. It looks a field's column and
 * a device's series up once for a run of rows.
 */
final class InsertedRows {
  private final Insert insert;
  private final Scope scope;
  private final StoredSeries stored;
  private final PendingRows pending;
  private final boolean tree;
  private final FieldSlots.@Nullable Slot[] slots;

  /** The series of {@link #device}: one for each field in the tree model, and else one in all. */
  private final @Nullable SeriesRows[] series;

  private @Nullable Device device;

  InsertedRows(Insert insert, Scope scope, StoredSeries stored, PendingRows pending) {
    this.insert = insert;
    this.scope = scope;
    this.stored = stored;
    this.pending = pending;
    tree = insert.table() == null;
    slots = new FieldSlots.Slot[insert.fields().size()];
    series = new SeriesRows[tree ? slots.length : 1];
  }

  void add(int row) {
    if (!insert.device(row).equals(device)) {
      device = insert.device(row);
      Arrays.fill(series, null);
    }
    // A table's row exists even if it has no value. In the tree model, each value is a row.
    SeriesRows.Row whole = tree ? null : pendingRow(row, 0);
    for (int field = 0; field < slots.length; field++) {
      Object value = insert.value(row, field);
      if (value != null) {
        slot(field, value).set(whole == null ? pendingRow(row, field) : whole, value);
      }
    }
  }

  private SeriesRows.Row pendingRow(int row, int field) {
    SeriesRows rows = series[field];
    if (rows == null) {
      Series owner = new Series(insert.device(row), tree ? insert.fields().get(field) : null);
      rows = pending.of(owner, stored.add(scope, owner), scope.origin());
      series[field] = rows;
    }
    return pending.row(rows, insert.time(row));
  }

  private FieldSlots.Slot slot(int field, Object value) {
    SqlType type = SqlType.of(Objects.requireNonNull(insert.type(field)), value);
    FieldSlots.Slot slot = slots[field];
    if (slot == null || slot.type() != type) {
      slot = pending.slots.of(tree ? SqlTable.VALUE : insert.fields().get(field), type);
      slots[field] = slot;
    }
    return slot;
  }
}
