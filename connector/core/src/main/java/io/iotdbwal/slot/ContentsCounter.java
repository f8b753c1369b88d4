package io.iotdbwal.slot;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.Column;
import io.iotdbwal.change.Delete;
import io.iotdbwal.change.Insert;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.source.Contents;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Sums up the changes of one file, in bounded memory. */
final class ContentsCounter {
  /** A longer name is left out. It could not be matched with the filters if it were cut short. */
  private static final int MAX_NAME = 256;

  private final Set<Contents.Device> devices = new LinkedHashSet<>();
  private final LongSummaryStatistics rowTimes = new LongSummaryStatistics();
  private @Nullable TimeRange deleteTimes;
  private long deletes;
  private boolean moreDevices;

  void add(Change change) {
    if (change instanceof Delete delete) {
      deletes++;
      if (delete.from() <= delete.to()) {
        TimeRange times = new TimeRange(delete.from(), delete.to());
        deleteTimes = deleteTimes == null ? times : deleteTimes.span(times);
      }
    } else if (change instanceof Insert insert) {
      for (int row = 0; row < insert.rows(); row++) {
        rowTimes.accept(insert.time(row));
        if ((row == 0 || insert.table()) && !(moreDevices && isFull())) {
          add(new Contents.Device(insert.target(), insert.table() ? tags(insert, row) : ""));
        }
      }
    }
  }

  Contents build(boolean complete) {
    long rows = rowTimes.getCount();
    TimeRange times = rows == 0 ? null : new TimeRange(rowTimes.getMin(), rowTimes.getMax());
    return new Contents(
        List.copyOf(devices), moreDevices, rows, times, deletes, deleteTimes, complete);
  }

  private void add(Contents.Device device) {
    if (isFull() || device.target().length() + device.tags().length() > MAX_NAME) {
      moreDevices |= !devices.contains(device);
    } else {
      devices.add(device);
    }
  }

  private boolean isFull() {
    return devices.size() == Contents.MAX_DEVICES;
  }

  /** Sorted by name, since one device's inserts may list its tags in any order. */
  private static String tags(Insert insert, int row) {
    Map<String, Object> tags = new TreeMap<>();
    for (int i = 0; i < insert.columns().size(); i++) {
      Column column = insert.columns().get(i);
      Object value = column.category() == Column.Category.TAG ? insert.value(row, i) : null;
      if (value != null) {
        tags.put(column.name(), value);
      }
    }
    StringBuilder text = new StringBuilder();
    tags.forEach((name, value) -> text.append(',').append(name).append('=').append(value));
    return text.toString();
  }
}
