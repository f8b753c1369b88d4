package io.iotdbwal.tsfile;

import io.iotdbwal.change.Column;
import io.iotdbwal.change.Columns;
import io.iotdbwal.change.Delete;
import io.iotdbwal.change.DeviceId;
import io.iotdbwal.change.Insert;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.format.Deletion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of open memtables from a key on, rebuilt from WAL entries, within a memory budget. */
public final class Memtables {
  /**
   * A device catches up with the deletes when it is next used, so that a delete need not visit
   * every device. After this many, all catch up and the deletes are forgotten.
   */
  private static final int MAX_WAITING_DELETES = 4096;

  /** One device's rows, by memtable. */
  private static final class Device {
    final Map<Long, MemtableDevice> parts = new HashMap<>();
    int appliedDeletes;
    long bytes;
  }

  private final Selection selection;
  private final long maxBytes;
  private final NavigableMap<DeviceKey, Device> devices = new TreeMap<>();
  private KeyRange keys;
  private DeleteIndex deletes = new DeleteIndex();
  private List<String> tagNames = List.of();
  private long bytes;

  public Memtables(Selection selection, @Nullable RowKey from, long maxBytes) {
    this.selection = selection;
    this.keys = new KeyRange(selection.range(), from, null);
    this.maxBytes = maxBytes;
  }

  /** Takes inserts in log order. A later cell wins, and a null overwrites nothing. */
  public void insert(long memtableId, Insert insert) {
    if (insert.table() != selection.table()) {
      return;
    }
    int[] tags = tagColumns(insert);
    int from = 0;
    while (from < insert.rows()) {
      DeviceId device = device(insert, from, tags);
      int to = from + 1;
      while (to < insert.rows() && to - from < Window.MAX_ROWS && isOf(device, insert, to, tags)) {
        to++;
      }
      if (selection.devices().test(device)) {
        add(memtableId, DeviceKey.of(device), insert, from, to);
      }
      from = to;
    }
  }

  /** Applies to all rows given so far, of every memtable. */
  public void delete(Delete delete) {
    if (devices.isEmpty() || selection.range().within(delete.from(), delete.to()) == null) {
      return;
    }
    deletes.add(new Deletion(delete, Deletion.WHOLE_FILE));
    if (deletes.size() >= MAX_WAITING_DELETES) {
      applyDeletes();
    }
  }

  /** Drops the other memtables. */
  public void retain(LongPredicate memtableIds) {
    for (Device device : devices.values()) {
      device.parts.keySet().removeIf(id -> !memtableIds.test(id));
      measure(device);
    }
    devices.values().removeIf(device -> device.parts.isEmpty());
  }

  /**
   * The first key whose rows were dropped for lack of room, or null if it holds all. It only ever
   * moves down, and stays above {@code from}.
   */
  public @Nullable RowKey end() {
    return keys.end();
  }

  /** The keys for which this has every row. */
  KeyRange keys() {
    return keys;
  }

  /** An estimate of the memory that the rows take. */
  long bytes() {
    return bytes;
  }

  /** The first device from one on, or of all. */
  @Nullable DeviceKey first(@Nullable DeviceKey from) {
    if (from != null) {
      return devices.ceilingKey(from);
    }
    return devices.isEmpty() ? null : devices.firstKey();
  }

  @Nullable DeviceKey after(DeviceKey key) {
    return devices.higherKey(key);
  }

  /** The rows of a device that this holds, by memtable. */
  Map<Long, MemtableDevice> rowsOf(DeviceKey key) {
    Device device = Objects.requireNonNull(devices.get(key));
    applyDeletes(key, device);
    return device.parts;
  }

  private int[] tagColumns(Insert insert) {
    Columns columns = insert.columns();
    int[] tags =
        IntStream.range(0, insert.table() ? columns.size() : 0)
            .filter(column -> columns.get(column).category() == Column.Category.TAG)
            .toArray();
    List<String> names = Arrays.stream(tags).mapToObj(tag -> columns.get(tag).name()).toList();
    // Devices share the list where they can.
    tagNames = names.equals(tagNames) ? tagNames : names;
    return tags;
  }

  private static DeviceId device(Insert insert, int row, int[] tags) {
    List<@Nullable String> values = new ArrayList<>(tags.length);
    for (int tag : tags) {
      values.add((String) insert.value(row, tag));
    }
    return new DeviceId(insert.table(), insert.target(), values);
  }

  private static boolean isOf(DeviceId device, Insert insert, int row, int[] tags) {
    for (int i = 0; i < tags.length; i++) {
      if (!Objects.equals(device.tag(i + 1), insert.value(row, tags[i]))) {
        return false;
      }
    }
    return true;
  }

  private void add(long memtableId, DeviceKey key, Insert insert, int from, int to) {
    TimeRange wanted = keys.timesOf(key);
    if (wanted == null) {
      return;
    }
    Device device = devices.computeIfAbsent(key, unused -> new Device());
    applyDeletes(key, device);
    device
        .parts
        .computeIfAbsent(memtableId, unused -> new MemtableDevice())
        .add(insert, from, to, wanted, tagNames);
    measure(device);
    if (device.parts.isEmpty()) {
      devices.remove(key);
    } else if (bytes > maxBytes) {
      makeRoom();
    }
  }

  private void applyDeletes() {
    devices.forEach(this::applyDeletes);
    devices.values().removeIf(device -> device.parts.isEmpty());
    devices.values().forEach(device -> device.appliedDeletes = 0);
    deletes = new DeleteIndex();
  }

  private void applyDeletes(DeviceKey key, Device device) {
    if (device.appliedDeletes < deletes.size() && !device.parts.isEmpty()) {
      DeviceDeletes found = deletes.of(key.id(), device.appliedDeletes);
      if (!found.isEmpty()) {
        device.parts.values().forEach(part -> part.delete(found));
        measure(device);
      }
    }
    device.appliedDeletes = deletes.size();
  }

  private void measure(Device device) {
    device.parts.values().removeIf(MemtableDevice::isEmpty);
    bytes -= device.bytes;
    device.bytes = 0;
    for (MemtableDevice part : device.parts.values()) {
      device.bytes += part.bytes();
    }
    bytes += device.bytes;
  }

  private void makeRoom() {
    while (bytes > maxBytes && devices.size() > 1) {
      Map.Entry<DeviceKey, Device> last = devices.pollLastEntry();
      bytes -= last.getValue().bytes;
      keys = keys.before(new RowKey(last.getKey().id(), Long.MIN_VALUE));
    }
    if (bytes > maxBytes) {
      dropLatestTimes(devices.firstKey(), devices.firstEntry().getValue());
    }
  }

  /** Frees a quarter of the budget, so that it is not needed again soon. Keeps at least one row. */
  private void dropLatestTimes(DeviceKey key, Device device) {
    applyDeletes(key, device);
    Collection<MemtableDevice> parts = device.parts.values();
    parts.forEach(MemtableDevice::sort);
    measure(device);
    while (bytes > maxBytes - maxBytes / 4 && !parts.isEmpty()) {
      long[] times = parts.stream().flatMapToLong(MemtableDevice::times).toArray();
      Arrays.sort(times);
      int cut = times.length - 1 - times.length / 4;
      while (cut < times.length && times[cut] == times[0]) {
        cut++;
      }
      if (cut == times.length) {
        return;
      }
      TimeRange dropped = new TimeRange(times[cut], Long.MAX_VALUE);
      parts.forEach(part -> part.delete(dropped));
      measure(device);
      keys = keys.before(new RowKey(key.id(), dropped.from()));
    }
  }
}
