package io.iotdbwal.tsfile;

import io.iotdbwal.change.DeviceId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.tsfile.file.metadata.IDeviceID;
import org.apache.tsfile.file.metadata.StringArrayDeviceID;

/** A device, in the order of a V4 file's index. All sources are merged in that order. */
record DeviceKey(DeviceId id, IDeviceID segments) implements Comparable<DeviceKey> {
  static DeviceKey of(DeviceId id) {
    String[] segments;
    if (id.table()) {
      segments = new String[id.tags().size() + 1];
      Arrays.setAll(segments, i -> i == 0 ? id.target() : id.tag(i));
    } else {
      String[] levels = levels(id.target()).toArray(String[]::new);
      segments = StringArrayDeviceID.splitDeviceIdString(levels);
    }
    return new DeviceKey(id, new StringArrayDeviceID(segments));
  }

  /** Splits a path or pattern. The library's parser rejects some names that IoTDB stores. */
  static List<String> levels(String path) {
    List<String> levels = new ArrayList<>();
    boolean quoted = false;
    int start = 0;
    for (int at = 0; at < path.length(); at++) {
      quoted ^= path.charAt(at) == '`';
      if (!quoted && path.charAt(at) == '.') {
        levels.add(path.substring(start, at));
        start = at + 1;
      }
    }
    levels.add(path.substring(start));
    return levels;
  }

  boolean isBefore(DeviceKey other) {
    return compareTo(other) < 0;
  }

  @Override
  public int compareTo(DeviceKey other) {
    return segments.compareTo(other.segments);
  }

  @Override
  public String toString() {
    return segments.toString();
  }
}
