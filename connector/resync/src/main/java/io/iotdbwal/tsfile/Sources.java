package io.iotdbwal.tsfile;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Goes through the devices of sealed files and memtables together. */
final class Sources {
  private record File(FileCursor cursor, int rank) {}

  private record Head(File file, FileDevice device) {}

  /** A stack, so that a V3 file is sorted, and its names are freed, before the next is read. */
  private final Deque<File> behind = new ArrayDeque<>();

  private final Queue<Head> heads =
      new PriorityQueue<>(Comparator.comparing(head -> head.device().key()));
  private final Memtables memtables;
  private final Map<Long, Integer> memtableRanks = new HashMap<>();
  private @Nullable DeviceKey memtableHead;

  Sources(
      boolean table,
      @Nullable DeviceKey from,
      List<SealedFile> files,
      Memtables memtables,
      Map<Long, DataFileName> open) {
    List<DataFileName> names =
        Stream.concat(files.stream().map(SealedFile::name), open.values().stream())
            .sorted(DataFileName.RANK)
            .toList();
    for (SealedFile file : files) {
      behind.add(new File(new FileCursor(file, table, from), rank(names, file.name())));
    }
    open.forEach((id, name) -> memtableRanks.put(id, rank(names, name)));
    this.memtables = memtables;
    this.memtableHead = memtables.first(from);
  }

  private static int rank(List<DataFileName> names, DataFileName name) {
    return Collections.binarySearch(names, name, DataFileName.RANK);
  }

  /** Whether the next device is known. */
  boolean isReady() {
    return behind.isEmpty();
  }

  /** Takes one step towards being ready. */
  void prepare() throws IOException {
    File file = behind.element();
    FileDevice device = file.cursor().isDone() ? null : file.cursor().next();
    if (device != null) {
      heads.add(new Head(file, device));
    }
    if (device != null || file.cursor().isDone()) {
      behind.pop();
    }
  }

  /** The next device, or null after the last. */
  @Nullable DeviceKey peek() {
    Head head = heads.peek();
    if (head == null || (memtableHead != null && memtableHead.isBefore(head.device().key()))) {
      return memtableHead;
    }
    return head.device().key();
  }

  /** Moves past the next device, and gives its sources to a merge, if there is one. */
  void take(DeviceKey device, @Nullable DeviceMerge merge) {
    while (!heads.isEmpty() && !device.isBefore(heads.element().device().key())) {
      Head head = heads.remove();
      behind.push(head.file());
      if (merge != null) {
        merge.add(head.device(), head.file().rank());
      }
    }
    if (memtableHead == null || device.isBefore(memtableHead)) {
      return;
    }
    for (Map.Entry<Long, MemtableDevice> part : memtables.rowsOf(device).entrySet()) {
      Integer rank = memtableRanks.get(part.getKey());
      if (merge != null && rank != null) {
        merge.add(part.getValue(), rank);
      }
    }
    memtableHead = memtables.after(device);
  }
}
