package io.iotdbwal.resync;

import io.iotdbwal.replay.WalSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a region's jobs that are ready, of which at most one has an open chunk. */
final class Sender {
  private final RegionContext region;
  private final RegionState state;
  private final WalSource log;
  private final Map<String, JobRun> runs = new LinkedHashMap<>();
  private long rowsOfEndedRuns;

  Sender(RegionContext region, RegionState state, WalSource log) {
    this.region = region;
    this.state = state;
    this.log = log;
  }

  /** Gives each job that is due a step, and returns the run that has begun a chunk, if one has. */
  @Nullable JobRun work(InventoryKeeper inventories, LogEnd end) {
    List<Job> ready = ready();
    Set<String> ids = ready.stream().map(Job::id).collect(Collectors.toSet());
    for (String id : List.copyOf(runs.keySet())) {
      if (!ids.contains(id)) {
        close(Objects.requireNonNull(runs.remove(id)));
      }
    }
    long now = region.now();
    JobRun sending = null;
    for (Job job : ready) {
      JobRun run = runs.computeIfAbsent(job.id(), id -> new JobRun(region, state, log, job));
      // Once one has begun a chunk, the others can only join the queue for the permit.
      if (now >= run.dueAt() || (sending != null && now >= run.obstacle.retryAt())) {
        run.prepare(job, inventories, end);
        sending = run.isSending() ? run : sending;
      }
    }
    return sending;
  }

  long dueAt() {
    long dueAt = Long.MAX_VALUE;
    for (Job job : ready()) {
      JobRun run = runs.get(job.id());
      dueAt = Math.min(dueAt, run == null ? Long.MIN_VALUE : run.dueAt());
    }
    return dueAt;
  }

  Stream<Obstacle> obstacles() {
    return runs.values().stream().map(run -> run.obstacle);
  }

  /** Since the task started. */
  long rowsSent() {
    long rows = rowsOfEndedRuns;
    for (JobRun run : runs.values()) {
      rows += run.rowsSent();
    }
    return rows;
  }

  void close() {
    runs.values().forEach(this::close);
    runs.clear();
  }

  private void close(JobRun run) {
    rowsOfEndedRuns += run.rowsSent();
    run.close();
  }

  private List<Job> ready() {
    return state.jobs.all().stream()
        .filter(job -> job.planned() && !job.isWaiting())
        .filter(job -> !state.jobs.sent(job).hasFinished(job.scope()))
        .toList();
  }
}
