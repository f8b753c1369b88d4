package io.iotdbwal.replay;

import io.iotdbwal.change.Change;
import io.iotdbwal.format.Entry;
import io.iotdbwal.format.EntryDecoder;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.SourceEvent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fragments of one request, held until it is complete. */
final class PendingRequest {
  /** Without a bound, a log with no end marks would fill the heap. */
  private static final long MAX_BYTES = 32 << 20;

  private final List<Fragment> fragments = new ArrayList<>();
  private long bytes;

  /** An entry, and the progress right behind it. */
  private record Fragment(Entry entry, Position start, Checkpoint past) {}

  boolean isEmpty() {
    return fragments.isEmpty();
  }

  boolean isFull() {
    return bytes >= MAX_BYTES;
  }

  long searchIndex() {
    return fragments.get(0).entry().searchIndex();
  }

  Position start() {
    return fragments.get(0).start();
  }

  void add(Entry entry, Position start, Checkpoint past) {
    fragments.add(new Fragment(entry, start, past));
    bytes += entry.size();
  }

  /** Forgets the fragments at or behind an entry of a file, and returns how many there were. */
  int dropFrom(long file, long entry) {
    int before = fragments.size();
    fragments.removeIf(each -> each.start().file() == file && each.start().entry() >= entry);
    bytes = fragments.stream().mapToLong(each -> each.entry().size()).sum();
    return before - fragments.size();
  }

  /** Forgets all fragments, and returns how many there were. */
  int clear() {
    int count = fragments.size();
    fragments.clear();
    bytes = 0;
    return count;
  }

  /**
   * Decodes the fragments into steps.
   *
   * @param end the progress behind the request's separator, if it had one
   * @return the progress behind the last step
   */
  Checkpoint release(
      EntryDecoder decoder, @Nullable Checkpoint end, Collection<SourceEvent> steps) {
    Checkpoint last = end != null ? end : fragments.get(fragments.size() - 1).past();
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
      Checkpoint past = fragments.get(next - 1).past();
      Checkpoint after = next == fragments.size() ? last : past.within(past.position());
      steps.add(
          new SourceEvent.Changes(
              first.start(), first.entry().searchIndex(), changes, size, first.past(), after));
    }
    clear();
    return last;
  }
}
