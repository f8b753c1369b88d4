package io.iotdbwal.resync;

import io.iotdbwal.resync.StateStore.SentChunk;
import io.iotdbwal.source.Notification.Cause;
import io.iotdbwal.source.Notification.Clear;
import io.iotdbwal.source.ResyncReason;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A region's open resyncs. */
final class Jobs {
  private final RegionContext region;
  private final UnrepairedList unrepaired;
  private final Notifier notifier;
  private final Runnable changed;
  private final Map<String, Job> open = new LinkedHashMap<>();
  private final List<SentChunk> unconfirmed = new ArrayList<>();

  Jobs(
      RegionContext region,
      List<Job> jobs,
      UnrepairedList unrepaired,
      Notifier notifier,
      Runnable changed) {
    this.region = region;
    this.unrepaired = unrepaired;
    this.notifier = notifier;
    this.changed = changed;
    jobs.forEach(job -> open.put(job.id(), job));
  }

  List<Job> all() {
    return List.copyOf(open.values());
  }

  List<SentChunk> unconfirmed() {
    return List.copyOf(unconfirmed);
  }

  boolean has(String id) {
    return open.containsKey(id);
  }

  boolean hasUnplanned() {
    return open.values().stream().anyMatch(job -> !job.planned());
  }

  /** Whether the baseline is still needed to find out what was lost. */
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

  /** Adds a job, or adds its work to a like one of which nothing is sent yet. */
  void add(Job job) {
    put(
        open.values().stream()
            .filter(
                each ->
                    each.reason() == job.reason() && Objects.equals(each.awaits(), job.awaits()))
            .filter(each -> sent(each).equals(Progress.NONE))
            .findFirst()
            .map(earlier -> earlier.plus(job))
            .orElse(job));
  }

  void remove(Job job) {
    open.remove(job.id());
    unconfirmed.removeIf(chunk -> chunk.job().equals(job.id()));
    changed.run();
  }

  /** Reports a job that may not run, and keeps it for a later request. */
  void report(Job job, long unloggedChanges, String problem) {
    notifier.skipped(job, problem);
    unrepaired.add(Unrepaired.of(job, unloggedChanges));
  }

  /** Ends a job without doing it, and keeps it for a later request. */
  void leave(Job job) {
    remove(job);
    boolean unlogged =
        !Collections.disjoint(
            job.purpose().causes(), List.of(Cause.HISTORY, Cause.LOAD, Cause.UNLOGGED_DELETE));
    unrepaired.add(Unrepaired.of(job, unlogged ? 1 : 0));
  }

  void chunkSent(SentChunk chunk) {
    if (has(chunk.job())) {
      unconfirmed.add(chunk);
    }
  }

  /** After a restart: the chunks that the stored offset does not confirm will be sent again. */
  void resume(List<SentChunk> chunks, long storedEpoch) {
    chunks.stream().filter(chunk -> chunk.epoch() < storedEpoch).forEach(this::chunkSent);
    confirm(storedEpoch);
  }

  /** Takes the chunks before the stored offset's epoch as done. */
  void confirm(long storedEpoch) {
    while (!unconfirmed.isEmpty() && unconfirmed.get(0).epoch() < storedEpoch) {
      SentChunk chunk = unconfirmed.remove(0);
      put(Objects.requireNonNull(open.get(chunk.job())).at(chunk.progress()));
    }
    for (String id : List.copyOf(open.keySet())) {
      Job job = Objects.requireNonNull(open.get(id));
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
  }

  private void complete(Job job) {
    remove(job);
    boolean whole =
        job.reason() == ResyncReason.INITIAL
            || job.reason() == ResyncReason.LOAD
            || job.scope().ranges().isEmpty()
            || job.progress().clear() == Clear.WHOLE_RANGE;
    unrepaired.completed(job, whole);
    if (whole && job.reason() == ResyncReason.REQUEST) {
      open.replaceAll((id, other) -> other.with(other.purpose().without(job.gaps())));
    }
    notifier.completed(job, whole);
  }
}
