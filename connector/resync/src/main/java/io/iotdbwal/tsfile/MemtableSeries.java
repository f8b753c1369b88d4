package io.iotdbwal.tsfile;

import io.iotdbwal.change.DataType;
import io.iotdbwal.change.Insert;
import io.iotdbwal.change.TimeRange;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** The cells that one memtable has for one column of a device. A later cell replaces an earlier. */
final class MemtableSeries implements Run.Values {
  private static final int INITIAL_CAPACITY = 2;

  /** The object, its arrays' headers, its name and its place in a map. */
  private static final int OVERHEAD_BYTES = 256;

  /** A time, a value and a type, with room to grow. */
  private static final int CELL_BYTES = 26;

  /** The header of a value's own array, and the reference to it. */
  private static final int ARRAY_BYTES = 28;

  /** A delete searches this many unsorted cells, and has more sorted first. */
  private static final int MAX_UNSORTED = 1024;

  private final String name;
  private long[] times = new long[INITIAL_CAPACITY];
  private Cells cells = new Cells(INITIAL_CAPACITY);
  private int size;

  /** The times before this index rise. The others are in log order. */
  private int sorted;

  private long arrayBytes;

  MemtableSeries(String name) {
    this.name = name;
  }

  @Override
  public String name() {
    return name;
  }

  int size() {
    return size;
  }

  long bytes() {
    return OVERHEAD_BYTES + (long) CELL_BYTES * size + arrayBytes;
  }

  LongStream times() {
    return Arrays.stream(times, 0, size);
  }

  void add(Insert insert, int row, int column) {
    int index = append(insert.time(row));
    cells.set(index, insert, row, column);
    arrayBytes += arrayBytes(index);
  }

  /** For a series whose times alone matter. */
  void add(long time) {
    int index = append(time);
    cells.set(index, DataType.BOOLEAN, 1);
  }

  private int append(long time) {
    if (size == times.length) {
      resize(size + size / 2);
    }
    if (sorted == size && (size == 0 || times[size - 1] < time)) {
      sorted++;
    }
    times[size] = time;
    return size++;
  }

  void delete(TimeRange range) {
    if (size - sorted > MAX_UNSORTED) {
      sort();
    }
    for (int i = size - 1; i >= sorted; i--) {
      if (range.contains(times[i])) {
        remove(i, i + 1);
      }
    }
    int from = Times.firstFrom(times, 0, sorted, range.from());
    int to = Times.firstAfter(times, 0, sorted, range.to());
    if (from < to) {
      remove(from, to);
      sorted -= to - from;
    }
    if (size < times.length / 2) {
      resize(size);
    }
  }

  private void remove(int from, int to) {
    for (int i = from; cells.hasBytes() && i < to; i++) {
      arrayBytes -= arrayBytes(i);
    }
    System.arraycopy(times, to, times, from, size - to);
    cells.remove(from, to, size);
    size -= to - from;
  }

  /** Puts the cells in order of time, and keeps the last for each. */
  void sort() {
    if (sorted == size) {
      return;
    }
    long[] distinct = Arrays.copyOf(times, size);
    Arrays.sort(distinct);
    int count = 1;
    for (int i = 1; i < size; i++) {
      if (distinct[i] != distinct[count - 1]) {
        distinct[count++] = distinct[i];
      }
    }
    int capacity = Math.max(count, INITIAL_CAPACITY);
    Cells latest = new Cells(capacity);
    arrayBytes = 0;
    for (int i = size - 1; i >= 0; i--) {
      int index = Times.firstFrom(distinct, 0, count, times[i]);
      if (latest.isNull(index)) {
        latest.set(index, cells, i);
        arrayBytes += arrayBytes(i);
      }
    }
    times = Arrays.copyOf(distinct, capacity);
    cells = latest;
    size = count;
    sorted = count;
  }

  /** The run is valid until this changes. */
  Run run(Run.Origin origin, TimeRange wanted, boolean withValues) {
    sort();
    return new Run(
        origin, times, size, wanted, DeletedTimes.NONE, withValues ? List.of(this) : List.of());
  }

  @Override
  public void copy(int from, int count, int[] rows, Cells into) {
    for (int i = 0; i < count; i++) {
      into.set(rows[i], cells, from + i);
    }
  }

  private long arrayBytes(int index) {
    return cells.type(index).variableWidth() ? ARRAY_BYTES + (long) cells.length(index) : 0;
  }

  private void resize(int wanted) {
    int capacity = Math.max(wanted, INITIAL_CAPACITY);
    times = Arrays.copyOf(times, capacity);
    cells.resize(capacity);
  }
}
