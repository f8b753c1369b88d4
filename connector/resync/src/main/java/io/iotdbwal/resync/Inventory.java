package io.iotdbwal.resync;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.tsfile.DataFileName;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A region's sealed files at one time, and the start of IoTDB whose recovery they reflect. */
record Inventory(Boot boot, Map<DataFileName, DataFile> files) {
  /** Of a region that is read from its creation. */
  static final Inventory EMPTY = new Inventory(Boot.UNKNOWN, Map.of());

  /** The time span of each partition's rows. */
  NavigableMap<Long, TimeRange> partitions() {
    NavigableMap<Long, TimeRange> spans = new TreeMap<>();
    files.forEach(
        (name, file) -> {
          if (file.span() != null) {
            spans.merge(name.partition(), file.span(), TimeRange::span);
          }
        });
    return spans;
  }

  long highestSearchIndex() {
    return files.values().stream().mapToLong(DataFile::searchIndex).max().orElse(-1);
  }

  /** The files that another inventory lacks. */
  Map<DataFileName, DataFile> without(Inventory other) {
    return files.entrySet().stream()
        .filter(each -> !other.files.containsKey(each.getKey()))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
