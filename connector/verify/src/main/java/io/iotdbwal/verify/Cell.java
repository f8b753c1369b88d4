package io.iotdbwal.verify;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What SELECT returned for one cell and what Kafka did to it. It is given the readings first, then
 * the inserts, and then the deletes.
 */
final class Cell {
  /** The last insert of an origin, or of a region's owners. */
  record Write(Stamp stamp, Object value) {}

  private final @Nullable Object[] selected;
  private final List<Write> writes = new ArrayList<>(1);

  /** By a reading's index: whether the last insert before its scan had its value. */
  private int heldBefore;

  /** Likewise: whether an insert since then had it. */
  private int heldSince;

  private int lastChangeScan;
  private int lastLoggedScan;

  Cell(int scans) {
    selected = new Object[Reading.count(scans)];
  }

  void select(Reading reading, Object value) {
    selected[reading.index()] = value;
  }

  void insert(Stamp stamp, Object value) {
    for (Write write : writes) {
      if (stamp.term() < write.stamp().term() && stamp.isOrderedWith(write.stamp())) {
        return;
      }
    }
    touch(stamp);
    for (int index = 0; index < selected.length; index++) {
      Object read = selected[index];
      if (read != null) {
        int same = Values.same(read, value) ? 1 << index : 0;
        if (stamp.scan() < Reading.ofIndex(index).scan()) {
          heldBefore = (heldBefore & ~(1 << index)) | same;
        } else {
          heldSince |= same;
        }
      }
    }
    for (int i = writes.size() - 1; i >= 0; i--) {
      Stamp earlier = writes.get(i).stamp();
      if (stamp.isOrderedWith(earlier)) {
        if (stamp.order(earlier) < 0) {
          return;
        }
        writes.remove(i);
      }
    }
    writes.add(new Write(stamp, value));
  }

  /** An insert is covered by the deletes of its own origin, and by those of its region's owners. */
  void delete(Map<Integer, DeviceDeletes> bySender, String field, long time) {
    for (int i = writes.size() - 1; i >= 0; i--) {
      Stamp write = writes.get(i).stamp();
      DeviceDeletes deletes = bySender.get(write.region());
      Stamp delete = deletes == null ? null : deletes.last(field, time);
      if (delete == null) {
        deletes = bySender.get(write.origin());
        delete = deletes == null ? null : deletes.last(field, time);
      }
      if (delete != null && delete.order(write) > 0) {
        touch(delete);
        writes.remove(i);
      }
    }
  }

  @Nullable Object selected(Reading reading) {
    return selected[reading.index()];
  }

  /** The writes that stand after all that was read of Kafka, at most one of each origin. */
  List<Write> writes() {
    return writes;
  }

  /** Whether applying all that was read of Kafka gives what a reading returned. */
  boolean endsAs(Reading reading) {
    Object value = selected(reading);
    if (value == null || writes.isEmpty()) {
      return value == null && writes.isEmpty();
    }
    for (Write write : writes) {
      if (!Values.same(value, write.value())) {
        return false;
      }
    }
    return true;
  }

  /**
   * Whether IoTDB changed the cell after a reading's scan began, and the reading saw one of the
   * states on the way. This means something only if the connector was not behind when it began. A
   * resync's records are no such change: they must end in what IoTDB has.
   */
  boolean passedThrough(Reading reading) {
    return lastLoggedScan >= reading.scan()
        && (selected(reading) == null || ((heldBefore | heldSince) & (1 << reading.index())) != 0);
  }

  /** Whether a record that was read after a scan began changed the cell. */
  boolean changedSince(int scan) {
    return lastChangeScan >= scan;
  }

  private void touch(Stamp stamp) {
    lastChangeScan = Math.max(lastChangeScan, stamp.scan());
    if (stamp.fromLog()) {
      lastLoggedScan = Math.max(lastLoggedScan, stamp.scan());
    }
  }
}
