package io.iotdbwal.change;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Names one device.
 *
 * @param target the table's name, or the device's full path
 * @param tags a table device's tag values in the table's order. Trailing nulls are dropped
 */
public record DeviceId(boolean table, String target, List<@Nullable String> tags) {
  public DeviceId {
    int length = tags.size();
    while (length > 0 && tags.get(length - 1) == null) {
      length--;
    }
    tags = Collections.unmodifiableList(new ArrayList<>(tags.subList(0, length)));
  }

  public static DeviceId ofPath(String path) {
    return new DeviceId(false, path, List.of());
  }

  /** The value of the tag at a position, from 1. */
  public @Nullable String tag(int position) {
    return position >= 1 && position <= tags.size() ? tags.get(position - 1) : null;
  }
}
