package io.iotdbwal.change;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Deletes cells of a table's devices.
 *
 * @param match conditions that a device must all meet
 * @param lastTag if set, every tag after this position must be null too
 * @param columns the columns to clear, or none for whole rows
 */
public record TableDelete(
    String table,
    long from,
    long to,
    List<TagCondition> match,
    @Nullable Integer lastTag,
    List<String> columns)
    implements Delete {
  /** Deletes all of a table's rows in a range. */
  public static TableDelete ofAllRows(String table, TimeRange range) {
    return new TableDelete(table, range.from(), range.to(), List.of(), null, List.of());
  }

  @Override
  public TableDelete during(TimeRange range) {
    return new TableDelete(table, range.from(), range.to(), match, lastTag, columns);
  }

  /** Whether this deletes cells of a device. */
  public boolean covers(DeviceId device) {
    return device.table()
        && device.target().equals(table)
        && (lastTag == null || device.tags().size() <= lastTag)
        && match.stream().allMatch(condition -> condition.accepts(device.tag(condition.tag())));
  }
}
