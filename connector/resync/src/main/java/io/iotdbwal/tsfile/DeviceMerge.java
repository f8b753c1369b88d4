package io.iotdbwal.tsfile;

import io.iotdbwal.change.DeviceId;
import io.iotdbwal.change.TimeRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Merges one device's sources by time. A source is read only when the merge reaches its start. */
final class DeviceMerge {
  /** More chunks than this are dropped until they are due, and then read from the index again. */
  private static final int MAX_WAITING_CHUNKS = 4096;

  private interface Step {
    void run() throws IOException;
  }

  /** Work that gives no row before {@code start}. */
  private record Pending(long start, Step step) {}

  private final DeviceId device;
  private final TimeRange range;
  private final PageReader reader;
  private final Queue<Pending> pending =
      new PriorityQueue<>(Comparator.comparingLong(Pending::start));
  private final List<Run> runs = new ArrayList<>();
  private final Set<String> names = new HashSet<>();
  private final TimeUnion next = new TimeUnion();
  private long heldBytes;
  private int waitingChunks;

  DeviceMerge(DeviceId device, TimeRange range, TagNames tagNames) {
    this.reader = new PageReader(tagNames);
    this.device = device;
    this.range = range;
    next.reset(maxRows());
  }

  void add(FileDevice stored, int source) {
    pending.add(new Pending(range.from(), () -> readIndex(stored, source)));
  }

  void add(MemtableDevice logged, int source) {
    pending.add(new Pending(range.from(), () -> logged.runs(source, range).forEach(this::start)));
  }

  boolean isDone() {
    return pending.isEmpty() && runs.isEmpty();
  }

  /** Reads one piece of a source and returns null, or returns the next rows. */
  @Nullable Window next() throws IOException {
    Pending due = pending.peek();
    if (due == null) {
      return merge(next.upTo(Long.MAX_VALUE));
    }
    // Reading ahead joins small pages into one batch.
    if (!next.hasTimeBefore(due.start())
        || (heldBytes < Window.MAX_BYTES && next.hasRoomFor(due.start()))) {
      pending.remove().step().run();
      return null;
    }
    return merge(next.upTo(due.start() - 1));
  }

  private void readIndex(FileDevice stored, int source) throws IOException {
    List<ChunkGroup> groups = stored.chunks(range).groups();
    int chunks = groups.stream().mapToInt(group -> group.values().size() + 1).sum();
    long start =
        groups.stream().mapToLong(group -> group.wanted().from()).min().orElse(range.from());
    if (waitingChunks + chunks <= MAX_WAITING_CHUNKS || start == range.from()) {
      waitingChunks += chunks;
      await(groups, source);
    } else {
      pending.add(new Pending(start, () -> await(stored.chunks(range).groups(), source)));
    }
  }

  private void await(List<ChunkGroup> groups, int source) {
    for (ChunkGroup group : groups) {
      pending.add(new Pending(group.wanted().from(), () -> readHeaders(group, source)));
    }
  }

  private void readHeaders(ChunkGroup group, int source) throws IOException {
    for (ChunkGroup.PageGroup pages : group.pages()) {
      pending.add(new Pending(pages.wanted().from(), () -> start(reader.open(pages, source))));
    }
  }

  private void start(Run run) {
    if (!run.isDone()) {
      runs.add(run);
      heldBytes += run.bytes();
      run.columns().forEach(column -> names.add(column.name()));
      next.lowerLimit(maxRows());
      run.addTimesTo(next);
    }
  }

  private int maxRows() {
    return Math.max(
        1, Math.min(Window.MAX_ROWS, Window.MAX_BYTES / (Long.BYTES * (names.size() + 1))));
  }

  private Window merge(long[] times) throws IOException {
    Window window = new Window(device, times);
    runs.sort(Run.RANK);
    for (Run run : runs) {
      run.moveTo(window);
    }
    runs.removeIf(Run::isDone);
    heldBytes = 0;
    next.reset(maxRows());
    for (Run run : runs) {
      heldBytes += run.bytes();
      run.addTimesTo(next);
    }
    return window;
  }
}
