package io.iotdbwal.verify;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Sorts more entries than fit in memory. Entries that compare equal stay in the order in which they
 * were added, and more can be added after a reading.
 */
final class RowSorter implements Closeable {
  private static final int ENTRY_OVERHEAD = 64;

  /** So many runs of one level are merged, which bounds the open files and their buffers. */
  private static final int FAN_IN = 64;

  /** For one device and time, what SELECT returned comes before what Kafka has. */
  @SuppressWarnings("ArrayRecordComponent")
  record Entry(int device, long time, boolean logged, byte[] body) implements Comparable<Entry> {
    @Override
    public int compareTo(Entry other) {
      if (device != other.device) {
        return Integer.compare(device, other.device);
      }
      return time != other.time
          ? Long.compare(time, other.time)
          : Boolean.compare(logged, other.logged);
    }
  }

  /** Gives entries in order, and then null. */
  interface Cursor {
    @Nullable Entry next() throws IOException;
  }

  private final Path dir;
  private final long memoryBytes;
  private final List<SortedRun> runs = new ArrayList<>();
  private final List<Entry> pending = new ArrayList<>();
  private long pendingBytes;
  private long size;

  RowSorter(Path dir, long memoryBytes) {
    this.dir = dir;
    this.memoryBytes = memoryBytes;
  }

  void add(Entry entry) throws IOException {
    pending.add(entry);
    size++;
    pendingBytes += ENTRY_OVERHEAD + entry.body().length;
    if (pendingBytes >= memoryBytes) {
      spill();
    }
  }

  long size() {
    return size;
  }

  /** Valid until the next call of any method. */
  Cursor read() throws IOException {
    List<Cursor> cursors = open(runs);
    cursors.add(sortPending());
    return merge(cursors);
  }

  @Override
  public void close() throws IOException {
    for (SortedRun run : runs) {
      run.close();
    }
  }

  private void spill() throws IOException {
    runs.add(SortedRun.write(dir, 0, sortPending()));
    pending.clear();
    pendingBytes = 0;
    while (runs.size() >= FAN_IN) {
      List<SortedRun> last = runs.subList(runs.size() - FAN_IN, runs.size());
      int level = last.get(0).level();
      if (level != last.get(FAN_IN - 1).level()) {
        return;
      }
      SortedRun merged = SortedRun.write(dir, level + 1, merge(open(last)));
      for (SortedRun run : last) {
        run.close();
      }
      last.clear();
      runs.add(merged);
    }
  }

  private Cursor sortPending() {
    pending.sort(Comparator.naturalOrder());
    Iterator<Entry> entries = pending.iterator();
    return () -> entries.hasNext() ? entries.next() : null;
  }

  private static List<Cursor> open(List<SortedRun> runs) throws IOException {
    List<Cursor> cursors = new ArrayList<>();
    for (SortedRun run : runs) {
      cursors.add(run.read());
    }
    return cursors;
  }

  private static Cursor merge(List<Cursor> cursors) throws IOException {
    record Head(Entry entry, int cursor) implements Comparable<Head> {
      @Override
      public int compareTo(Head other) {
        int order = entry.compareTo(other.entry);
        return order != 0 ? order : Integer.compare(cursor, other.cursor);
      }
    }
    PriorityQueue<Head> heads = new PriorityQueue<>();
    for (int i = 0; i < cursors.size(); i++) {
      Entry first = cursors.get(i).next();
      if (first != null) {
        heads.add(new Head(first, i));
      }
    }
    return () -> {
      Head head = heads.poll();
      if (head == null) {
        return null;
      }
      Entry next = cursors.get(head.cursor()).next();
      if (next != null) {
        heads.add(new Head(next, head.cursor()));
      }
      return head.entry();
    };
  }
}
