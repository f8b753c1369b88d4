package io.iotdbwal.resync;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.replay.WalSource;
import io.iotdbwal.resync.StateStore.SentChunk;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.SourceEvent;
import io.iotdbwal.tsfile.DataFileName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends one job, a chunk at a time. Nothing of this outlasts the task. */
final class JobRun implements Permit.Holder {
  private static final Logger LOG = LoggerFactory.getLogger(JobRun.class);
  private static final long PROGRESS_MILLIS = 10_000;

  final Obstacle obstacle = new Obstacle();

  private final RegionContext region;
  private final RegionState state;
  private final WalSource log;
  private final Set<DataFileName> tracked = new HashSet<>();
  private final @Nullable FreshReading reading;
  private Job job;
  private @Nullable RangeReader reader;
  private @Nullable Chunk chunk;
  private boolean started;
  private long dueAt = Long.MIN_VALUE;
  private long progressDueAt = Long.MIN_VALUE;
  private long triedAt;
  private long rowsSent;

  JobRun(RegionContext region, RegionState state, WalSource log, Job job) {
    this.region = region;
    this.state = state;
    this.log = log;
    this.job = job;
    Readings readings = region.task().readings;
    this.reading =
        readings != null && (job.sparesExpired(region) || region.isTableModel())
            ? new FreshReading(readings, region.task().replay.time())
            : null;
  }

  /** When {@link #prepare} or, during a chunk, {@link #next} has work. */
  long dueAt() {
    return chunk == null
        ? Math.max(Math.max(dueAt, obstacle.retryAt()), region.task().throttle.readyAt())
        : chunk.dueAt();
  }

  @Override
  public boolean isSending() {
    return chunk != null;
  }

  @Override
  public void releaseMemory() {
    if (reader != null) {
      reader.release();
    }
  }

  /** The offset of the open chunk's records, or null if there are none. */
  @Nullable Checkpoint checkpoint() {
    return chunk == null ? null : chunk.checkpoint();
  }

  /** Of all chunks of this run. */
  long rowsSent() {
    return rowsSent + (chunk == null ? 0 : chunk.rowsSent());
  }

  /** Takes one step towards the next chunk. {@link #isSending} says whether that has begun. */
  void prepare(Job current, InventoryKeeper inventories, LogEnd end) {
    job = current;
    triedAt = region.now();
    if (reading != null && reading.mustWait()) {
      dueAt = triedAt + FreshReading.RECHECK_MILLIS;
      return;
    }
    if (!region.task().permit.acquire(this)) {
      dueAt = triedAt + Permit.RETRY_MILLIS;
      return;
    }
    Progress progress = state.jobs.sent(job);
    if (!started) {
      started = true;
      state.notifier.started(job, progress);
    }
    try {
      state.save(); // A job whose clear was sent must never be forgotten.
      Inventory latest = Objects.requireNonNull(inventories.latest());
      Catalog catalog = reading == null ? null : reading.get();
      chunk = reader(progress, latest).prepare(progress, latest, catalog, end, log);
      if (chunk != null) {
        track(chunk.files(), inventories.baseline());
      }
    } catch (IOException e) {
      fail(e);
    }
  }

  /** The open chunk's next event. Null if it has none now, or has ended with nothing to show. */
  @Nullable SourceEvent next() {
    Chunk open = Objects.requireNonNull(chunk);
    IOException failure = null;
    try {
      SourceEvent event = open.next();
      if (event != null || !open.isOver()) {
        return event;
      }
    } catch (IOException e) {
      failure = e;
    }
    return end(open, failure);
  }

  void close() {
    if (chunk != null) {
      chunk.close();
      chunk = null;
    }
    region.task().permit.release(this);
  }

  /** Rows from a file that the baseline lacks could vanish in a gap, and leave no trace. */
  private void track(Map<DataFileName, DataFile> files, @Nullable Inventory baseline) {
    if (baseline != null && region.settings().repairs()) {
      List<DataFile> unknown = new ArrayList<>();
      files.forEach(
          (name, file) -> {
            if (!baseline.files().containsKey(name) && tracked.add(name)) {
              unknown.add(file);
            }
          });
      state.published.noteFiles(Scope.ofFiles(unknown));
    }
  }

  private RangeReader reader(Progress progress, Inventory inventory) {
    if (reader == null || !reader.fits(job)) {
      releaseMemory();
      Range range =
          progress.current() == null
              ? Range.newestOf(Objects.requireNonNull(progress.nextIn(job.scope())), inventory)
              : Range.of(progress.current(), inventory);
      reader = new RangeReader(region, state, job, range);
    }
    return reader;
  }

  private @Nullable SourceEvent end(Chunk ended, @Nullable IOException readFailure) {
    IOException failure = readFailure;
    SentChunk sent = null;
    ended.close();
    try {
      sent = ended.result(job.id());
    } catch (IOException e) {
      failure = e;
    }
    chunk = null;
    rowsSent += ended.rowsSent();
    if (ended.needsMoreMemtableRows()) {
      releaseMemory();
    }
    if (sent != null) {
      record(sent);
    }
    if (failure == null) {
      obstacle.clear();
      region.task().permit.offer(this);
    } else {
      fail(failure);
    }
    return sent == null ? null : new SourceEvent.ChunkEnd(log.checkpoint());
  }

  private void record(SentChunk sent) {
    state.jobs.chunkSent(sent);
    try {
      state.store.writeChunks(state.jobs.unconfirmed());
    } catch (IOException e) {
      LOG.debug("A restart may repeat a chunk of region {}", region.region(), e);
    }
    if (sent.progress().current() == null) {
      releaseMemory();
      reader = null;
    }
    if (sent.progress().hasFinished(job.scope())) {
      region.task().permit.release(this);
    } else if (region.now() >= progressDueAt) {
      progressDueAt = region.now() + PROGRESS_MILLIS;
      state.notifier.progressed(job, sent.progress());
    }
  }

  private void fail(IOException error) {
    if (obstacle.note(error, triedAt, region.now())) {
      obstacle.tell(state.notifier, job, state.jobs.sent(job), error);
    }
    if (obstacle.told() != null) {
      region.task().permit.release(this);
    }
  }
}
