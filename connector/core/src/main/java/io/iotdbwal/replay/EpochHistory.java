package io.iotdbwal.replay;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Numbers a region's epochs, and remembers how far each was sent. A stored offset can be stale, so
 * this is what makes a replay repeat the earlier positions, and never give one to another change.
 */
final class EpochHistory {
  private final EpochStore store;
  private final NavigableMap<Long, Epoch> epochs = new TreeMap<>();
  private final Map<Long, Epoch> saved = new HashMap<>();
  private boolean changed;
  private volatile long continuousSince;

  EpochHistory(EpochStore store) throws IOException {
    this.store = store;
    for (Epoch epoch : store.read()) {
      epochs.merge(
          epoch.number(),
          epoch,
          (one, other) -> one.hasSentLessThan(other.sentFile(), other.sentEntries()) ? other : one);
    }
    saved.putAll(epochs);
  }

  /** Puts a stored position, which lies in this generation, into the epoch that it belongs to. */
  ReadCursor resume(ReadCursor at, long generation) {
    Epoch own = epochs.get(at.epoch());
    if (own == null || own.generation() != generation) {
      long number =
          later(at.epoch(), generation)
              .findFirst()
              .orElseGet(() -> begin(Math.max(at.epoch(), unused()), generation, at.file()))
              .number();
      continuousSince = number;
      return enter(at.inEpoch(number), generation);
    }
    continuousSince = at.epoch();
    return enter(at, generation);
  }

  /** Puts the target of a move into the epoch that it had before, or into a new one. */
  ReadCursor follow(ReadCursor from, ReadCursor to) {
    if (to.epoch() == from.epoch()) {
      return to.file() == from.file() ? to : enter(to, to.generation());
    }
    boolean nextGeneration = to.generation() != from.generation();
    // A folder that was recreated under the same number can be another one each time.
    Epoch epoch =
        later(from.epoch(), to.generation())
            .filter(each -> !each.followsResync())
            .filter(each -> nextGeneration || (to.file() > 0 && each.firstFile() == to.file()))
            .findFirst()
            .orElseGet(() -> begin(Math.max(to.epoch(), unused()), to.generation(), to.file()));
    continuousSince = epoch.number();
    return to.inEpoch(epoch.number());
  }

  /** Puts a cursor into the epoch in which an earlier run went on after its resync chunks. */
  ReadCursor passResyncs(ReadCursor at) {
    Epoch next = resyncAfter(at.epoch());
    return next != null && next.hasBegunAt(at) ? enter(at, next.generation()) : at;
  }

  /**
   * Stores an epoch for a resync chunk, and the one after it for the log.
   *
   * @return the cursor in the log's new epoch
   */
  ReadCursor skipEpoch(ReadCursor at) throws IOException {
    save();
    long number = Math.max(at.epoch() + 1, unused()) + 1;
    Epoch next =
        new Epoch(number, at.generation(), at.file(), at.entry(), at.file(), sentEntries(at));
    store.write(null, next);
    epochs.headMap(at.epoch()).clear();
    saved.keySet().retainAll(epochs.keySet());
    epochs.put(number, next);
    saved.put(number, next);
    return at.inEpoch(number);
  }

  /** The lowest epoch since which only resyncs have raised the epoch. Any thread may ask. */
  long continuousSince() {
    return continuousSince;
  }

  /** The slot has given the cursor's generation another number. */
  void renumber(ReadCursor at) {
    epochs.computeIfPresent(at.epoch(), (number, own) -> own.inGeneration(at.generation()));
  }

  /** How many entries of the cursor's file may be in Kafka, whatever the stored offset says. */
  long sentEntries(ReadCursor at) {
    long entries = 0;
    for (Epoch each = epochs.get(at.epoch()); each != null; each = resyncAfter(each.number())) {
      entries = each.sentFile() == at.file() ? Math.max(entries, each.sentEntries()) : entries;
    }
    return entries;
  }

  /** Notes that everything before a position is about to be sent. */
  void noteSent(long epoch, long file, long entries) {
    Epoch own = epochs.get(epoch);
    if (own != null && own.hasSentLessThan(file, entries)) {
      epochs.put(epoch, own.sentThrough(file, entries));
      changed = true;
    }
  }

  /** Stores what has changed. After a failure, the next call tries again. */
  void save() throws IOException {
    if (changed) {
      for (Epoch epoch : epochs.values()) {
        if (!epoch.equals(saved.get(epoch.number()))) {
          store.write(saved.get(epoch.number()), epoch);
          saved.put(epoch.number(), epoch);
        }
      }
      changed = false;
    }
  }

  /** An earlier run may have found a rewind before this file that can no longer be seen. */
  private ReadCursor enter(ReadCursor at, long generation) {
    Epoch own = epochs.get(at.epoch());
    long since = own == null ? -1 : own.firstFile();
    ReadCursor entered = at;
    boolean passedPrevious = true;
    for (Epoch each : later(at.epoch(), generation).toList()) {
      passedPrevious =
          each.hasBegunAt(at) && (each.followsResync() ? passedPrevious : each.firstFile() > since);
      if (passedPrevious) {
        entered = at.inEpoch(each.number());
        continuousSince = each.followsResync() ? continuousSince : each.number();
      }
    }
    return entered;
  }

  /** The epoch that follows another, if only a resync chunk lies between them. */
  private @Nullable Epoch resyncAfter(long number) {
    Map.Entry<Long, Epoch> next = epochs.higherEntry(number);
    return next != null && next.getValue().followsResync() ? next.getValue() : null;
  }

  private Stream<Epoch> later(long number, long generation) {
    return epochs.tailMap(number, false).values().stream()
        .filter(each -> each.generation() == generation);
  }

  private long unused() {
    return epochs.isEmpty() ? 0 : epochs.lastKey() + 1;
  }

  private Epoch begin(long number, long generation, long file) {
    Epoch epoch = new Epoch(number, generation, file, Epoch.NO_RESYNC, file, 0);
    epochs.put(number, epoch);
    changed |= number > 0;
    return epoch;
  }
}
