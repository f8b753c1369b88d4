package io.iotdbwal.resync;

import io.iotdbwal.resync.StateStore.SentChunk;
import io.iotdbwal.source.Notification.Cause;
import io.iotdbwal.source.Notification.Clear;
import io.iotdbwal.source.ResyncReason;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** A region's open resyncs, and what is left unrepaired. */
final class Jobs {
  /** Beyond this many, the oldest are joined. */
  private static final int MAX_UNREPAIRED = 100;

  private final RegionContext region;
  private final Notifier notifier;
  private final Runnable changed;
  private final Map<String, Job> open = new LinkedHashMap<>();
  private final List<Unrepaired> unrepaired;
  private final List<SentChunk> unconfirmed = new ArrayList<>();

  Jobs(
      RegionContext region,
      List<Job> jobs,
      List<Unrepaired> unrepaired,
      Notifier notifier,
      Runnable changed) {
    this.region = region;
    this.notifier = notifier;
    this.changed = changed;
    this.unrepaired = new ArrayList<>(unrepaired);
    jobs.forEach(job -> open.put(job.id(), job));
  }

  List<Job> all() {
    return List.copyOf(open.values());
  }

  List<Unrepaired> unrepaired() {
    return unrepaired;
  }

  List<SentChunk> unconfirmed() {
    return unconfirmed;
  }

  boolean has(String id) {
    return open.containsKey(id);
  }

  /** Whether the inventory is still needed to find out what was lost. */
  boolean hasUnplanned() {
    return open.values().stream().anyMatch(job -> !job.planned());
  }

  boolean hasUnplannedRepair() {
    return open.values().stream()
        .anyMatch(job -> !job.planned() && job.reason() == ResyncReason.REPAIR);
  }

  /** How far a job was sent, whether or not the stored offset confirms it. */
  Progress sent(Job job) {
    Progress progress = job.progress();
    for (SentChunk chunk : unconfirmed) {
      progress = chunk.job().equals(job.id()) ? chunk.progress() : progress;
    }
    return progress;
  }

  /** Adds a job, or replaces the one with its id. */
  void put(Job job) {
    open.put(job.id(), job);
    changed.run();
  }

  void remove(Job job) {
    open.remove(job.id());
    unconfirmed.removeIf(chunk -> chunk.job().equals(job.id()));
    changed.run();
  }

  /** Notes a loss whose extent only a new inventory can show. */
  void lose(Cause cause, List<String> gaps) {
    put(
        unsent(ResyncReason.REPAIR, Set.of())
            .orElseGet(Job::repair)
            .alsoFor(cause, gaps)
            .unplanned());
  }

  /** Adds a planned job, or adds its scope to a like one of which nothing is sent yet. */
  void add(Job job) {
    put(unsent(job.reason(), job.awaits()).map(earlier -> earlier.plus(job)).orElse(job));
  }

  /** Reports a job that may not run, and keeps it for a later request. */
  void report(Job job, long unloggedChanges, String problem) {
    notifier.skipped(job, problem);
    keep(new Unrepaired(job.id(), job.gaps(), false, unloggedChanges, job.scope()));
  }

  /** Ends a job without doing it, and keeps it for a later request. */
  void leave(Job job) {
    remove(job);
    keep(new Unrepaired(job.id(), job.gaps(), false, 0, job.scope()));
  }

  void chunkSent(SentChunk chunk) {
    if (has(chunk.job())) {
      unconfirmed.add(chunk);
    }
  }

  /** Takes the chunks before the stored offset's epoch as done. */
  void confirm(long storedEpoch) {
    while (!unconfirmed.isEmpty() && unconfirmed.get(0).epoch() < storedEpoch) {
      SentChunk chunk = unconfirmed.remove(0);
      put(Objects.requireNonNull(open.get(chunk.job())).at(chunk.progress()));
    }
    for (Job job : all()) {
      if (job.planned() && job.progress().hasFinished(job.scope())) {
        complete(job);
      }
    }
  }

  void abortAll(String cause) {
    for (Job job : all()) {
      remove(job);
      if (region.settings().allows(job.reason())) {
        notifier.abandoned(job, cause);
      }
    }
    unrepaired.clear();
    changed.run();
  }

  private void complete(Job job) {
    remove(job);
    boolean whole =
        job.reason() == ResyncReason.INITIAL
            || job.reason() == ResyncReason.LOAD
            || job.scope().ranges().isEmpty()
            || job.progress().clear() == Clear.WHOLE_RANGE;
    List<Unrepaired> closed =
        job.reason() == ResyncReason.REQUEST
            ? unrepaired.stream().filter(entry -> job.closes().contains(entry.id())).toList()
            : List.of(new Unrepaired(job.id(), job.gaps(), false, 0, job.scope()));
    unrepaired.removeAll(closed);
    for (Unrepaired entry : closed) {
      if (!whole && !entry.gaps().isEmpty()) {
        keep(new Unrepaired(entry.id(), entry.gaps(), true, 0, entry.scope().withoutDeletes()));
      }
    }
    notifier.completed(job, whole);
  }

  private Optional<Job> unsent(ResyncReason reason, Set<String> awaits) {
    return open.values().stream()
        .filter(job -> job.reason() == reason && job.awaits().equals(awaits))
        .filter(job -> sent(job).equals(Progress.NONE))
        .findFirst();
  }

  private void keep(Unrepaired entry) {
    unrepaired.add(entry);
    if (unrepaired.size() > MAX_UNREPAIRED) {
      unrepaired.add(0, unrepaired.remove(0).plus(unrepaired.remove(0)));
    }
    changed.run();
  }
}
