package io.iotdbwal.connect.record.layout;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One inserted row.
 *
 * @param cells a value of {@link CellSchemas}, or null, for each column that the layout was made
 *     for. The splitter may replace special floats and invalid text in it before a layout sees it
 */
public record Row(Device device, long time, List<@Nullable Object> cells) {
  /** Of a list with an item for each cell, the items of the cells that are not null. */
  public <T extends @Nullable Object> List<T> whereSet(List<T> items) {
    List<T> kept = new ArrayList<>();
    for (int i = 0; i < cells.size(); i++) {
      if (cells.get(i) != null) {
        kept.add(items.get(i));
      }
    }
    return kept;
  }
}
