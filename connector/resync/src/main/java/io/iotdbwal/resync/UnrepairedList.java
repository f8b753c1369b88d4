package io.iotdbwal.resync;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.source.ResyncReason;
import java.util.ArrayList;
import java.util.List;

/** What a region has left unrepaired, oldest first. */
final class UnrepairedList {
  /** Beyond this many, the oldest are joined. */
  private static final int MAX_ENTRIES = 100;

  private final List<Unrepaired> entries;
  private final Runnable changed;

  UnrepairedList(List<Unrepaired> stored, Runnable changed) {
    this.entries = new ArrayList<>(stored);
    this.changed = changed;
  }

  List<Unrepaired> all() {
    return List.copyOf(entries);
  }

  void add(Unrepaired entry) {
    entries.add(entry);
    if (entries.size() > MAX_ENTRIES) {
      entries.add(0, entries.remove(0).plus(entries.remove(0)));
    }
    changed.run();
  }

  /** Notes that rows were flushed at these times. */
  void noteWrites(TimeRange times) {
    List<Unrepaired> before = all();
    entries.replaceAll(entry -> entry.afterWrites(times));
    if (!entries.equals(before)) {
      changed.run();
    }
  }

  /** {@code whole} is false if deletes may still be missing downstream. */
  void completed(Job job, boolean whole) {
    List<Unrepaired> closed =
        job.reason() == ResyncReason.REQUEST
            ? entries.stream()
                .filter(entry -> job.purpose().closes().contains(entry.id()))
                .filter(entry -> job.progress().clear().compareTo(entry.needs()) >= 0)
                .toList()
            : List.of(Unrepaired.of(job, 0));
    entries.removeAll(closed);
    if (whole) {
      entries.replaceAll(entry -> entry.withoutGaps(job.gaps()));
      entries.removeIf(
          entry -> entry.rowsSent() && entry.gaps().isEmpty() && entry.unlogged() == 0);
    } else {
      closed.stream()
          .filter(entry -> !entry.gaps().isEmpty())
          .map(Unrepaired::partlyRepaired)
          .forEach(this::add);
    }
    changed.run();
  }

  /** A gap stays open through a reset of the offsets, so a later request must still name it. */
  void keepOnlyGaps() {
    entries.removeIf(entry -> entry.gaps().isEmpty());
    changed.run();
  }

  void clear() {
    entries.clear();
    changed.run();
  }
}
