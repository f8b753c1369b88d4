package io.iotdbwal.replay;

import io.iotdbwal.change.Change;
import io.iotdbwal.format.Entry;
import io.iotdbwal.format.EntryDecoder;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.SourceEvent;
import io.iotdbwal.source.SourceFile;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fragments of one request, held until it is complete. */
final class PendingRequest {
  /** Without a bound, a log with no end marks would fill the heap. */
  private static final long MAX_BYTES = 32 << 20;

  /** A small fragment takes several times its logged bytes on the heap. */
  private static final int MAX_FRAGMENTS = 10_000;

  private final List<Fragment> fragments = new ArrayList<>();
  private long bytes;

  /** The checkpoint after the request's separator, if it has one. */
  private @Nullable Checkpoint end;

  private record Fragment(Entry entry, SourceFile file, Position start, Checkpoint after) {}

  boolean isEmpty() {
    return fragments.isEmpty();
  }

  boolean isFull() {
    return bytes >= MAX_BYTES || fragments.size() >= MAX_FRAGMENTS;
  }

  long searchIndex() {
    return fragments.get(0).entry().searchIndex();
  }

  Position start() {
    return fragments.get(0).start();
  }

  void add(Entry entry, SourceFile file, Position start, Checkpoint after) {
    fragments.add(new Fragment(entry, file, start, after));
    bytes += entry.size();
  }

  void endAt(Checkpoint afterSeparator) {
    end = afterSeparator;
  }

  /** Drops the fragments at or after an entry of a file, and returns how many there were. */
  int dropFrom(long file, long entry) {
    int before = fragments.size();
    fragments.removeIf(each -> each.start().file() == file && each.start().entry() >= entry);
    bytes = fragments.stream().mapToLong(each -> each.entry().size()).sum();
    return before - fragments.size();
  }

  /** Drops all fragments, and returns how many there were. */
  int clear() {
    int count = fragments.size();
    fragments.clear();
    bytes = 0;
    end = null;
    return count;
  }

  /** Turns every fragment into changes, and holds none afterwards. */
  List<SourceEvent> complete(EntryDecoder decoder) {
    List<SourceEvent> events = new ArrayList<>(fragments.size());
    for (int next = 0; next < fragments.size(); ) {
      Fragment first = fragments.get(next++);
      List<Change> changes = decoder.decode(first.entry());
      long size = first.entry().size();
      if (first.entry().type().isDelete()) {
        // The server logs one delete once for each of its paths and for each open memtable.
        Set<Change> distinct = new LinkedHashSet<>(changes);
        while (next < fragments.size()
            && fragments.get(next).entry().type() == first.entry().type()) {
          Entry copy = fragments.get(next++).entry();
          size += distinct.addAll(decoder.decode(copy)) ? copy.size() : 0;
        }
        changes = List.copyOf(distinct);
      }
      Checkpoint last = fragments.get(next - 1).after();
      Checkpoint after =
          next < fragments.size()
              ? last.midRequest(last.position())
              : Objects.requireNonNullElse(end, last);
      long index = first.entry().searchIndex();
      events.add(
          new SourceEvent.Changes(
              first.start(),
              first.file(),
              index,
              changes,
              size,
              first.after(),
              after,
              first.entry().memTableId(),
              null));
    }
    clear();
    return events;
  }
}
