package io.iotdbwal.resync;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.Insert;
import io.iotdbwal.io.Threads;
import io.iotdbwal.replay.WalSource;
import io.iotdbwal.resync.StateStore.SentChunk;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.ResyncReason;
import io.iotdbwal.source.SourceEvent;
import io.iotdbwal.tsfile.DataFileName;
import io.iotdbwal.tsfile.MergedRows;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends rows from one cut, in an epoch of its own, while the region's log waits. It ends with its
 * range, or when its time is up.
 */
final class Chunk {
  private static final Logger LOG = LoggerFactory.getLogger(Chunk.class);
  private static final long WATCH_MILLIS = 200;
  private static final long MIN_IDLE_MILLIS = 1000;

  private final RegionContext region;
  private final WalSource log;
  private final ResyncReason reason;
  private final Cut cut;
  private final MergedRows rows;
  private final Progress start;
  private final long deadline;
  private final Threads.Loop watch;
  private List<Change> clear;
  private @Nullable Checkpoint checkpoint;
  private boolean failedToBegin;
  private long events;
  private long rowsSent;
  private volatile long usedAt;

  /** {@code start} is the job's progress once the clear is sent. */
  Chunk(
      RegionContext region,
      WalSource log,
      ResyncReason reason,
      Cut cut,
      List<Change> clear,
      MergedRows rows,
      Progress start) {
    this.region = region;
    this.log = log;
    this.reason = reason;
    this.cut = cut;
    this.clear = clear;
    this.rows = rows;
    this.start = start;
    this.usedAt = region.now();
    // The other half is for the records on their way to Kafka, and for the log's own backlog.
    this.deadline = usedAt + region.settings().pauseMillis() / 2;
    this.watch = region.task().threads.repeat(region.identity().connector(), "resync", this::watch);
  }

  /** Null if the chunk is over, or has nothing before {@link #dueAt}. */
  SourceEvent.@Nullable Changes next() throws IOException {
    usedAt = region.now();
    if (!clear.isEmpty()) {
      SourceEvent.Changes event = event(clear, 0);
      clear = List.of();
      return event;
    }
    long sliceEnd = region.task().endOfSlice();
    while (!isOver() && region.now() >= dueAt() && region.now() < sliceEnd) {
      Insert insert = read();
      if (insert != null) {
        SourceEvent.Changes event =
            event(List.of(insert), (long) Long.BYTES * insert.rows() * insert.columns().size());
        rowsSent += insert.rows();
        return event;
      }
    }
    return null;
  }

  /** A chunk goes on until it has moved, however short its time, or no job would ever end. */
  boolean isOver() {
    return clear.isEmpty()
        && (rows.isDone()
            || cut.isClosed()
            || (hasMoved() && Math.max(region.now(), dueAt()) >= deadline));
  }

  long dueAt() {
    return hasMoved() ? region.task().throttle.readyAt() : Long.MIN_VALUE;
  }

  /** The offset of the chunk's records, or null while it has none. */
  @Nullable Checkpoint checkpoint() {
    return checkpoint;
  }

  /** The sealed files that it reads. */
  Map<DataFileName, DataFile> files() {
    return cut.described();
  }

  long rowsSent() {
    return rowsSent;
  }

  /** Whether the merge stopped where the memtables' rows ran out of memory. */
  boolean needsMoreMemtableRows() {
    return rows.isDone() && rows.resumeAt() != null;
  }

  /** The job's progress after the records so far. Null if the chunk has changed nothing. */
  @Nullable SentChunk result(String job) throws IOException {
    if (checkpoint == null && (failedToBegin || !(rows.isDone() || hasMoved()))) {
      return null;
    }
    Progress reached =
        rows.isDone() && rows.resumeAt() == null
            ? start.endRange(rowsSent)
            : start.advance(rows.resumeAt(), rowsSent);
    return new SentChunk(begin().position().epoch(), job, reached);
  }

  void close() {
    watch.cancel();
    cut.close();
  }

  private boolean hasMoved() {
    return !Objects.equals(rows.resumeAt(), start.from());
  }

  private @Nullable Insert read() throws IOException {
    try {
      return rows.next();
    } catch (IOException e) {
      if (cut.isClosed()) {
        return null; // The watching thread has closed the files.
      }
      throw e;
    }
  }

  private SourceEvent.Changes event(List<Change> changes, long bytes) throws IOException {
    Checkpoint at = begin();
    Position position = Position.ofEntry(at.position().epoch(), 0, events++);
    return SourceEvent.Changes.ofResync(position, changes, bytes, at, reason);
  }

  /** The epoch is taken late, so that a chunk that fails at once costs none. */
  private Checkpoint begin() throws IOException {
    if (checkpoint == null) {
      failedToBegin = true;
      long epoch = log.takeEpoch();
      checkpoint = log.checkpoint().inEpoch(epoch);
      failedToBegin = false;
    }
    return checkpoint;
  }

  /** An open file keeps its space, and the task's thread is not called while Kafka is down. */
  private long watch() {
    long idleMillis = Math.max(MIN_IDLE_MILLIS, region.settings().pauseMillis());
    try {
      if (region.now() - usedAt >= idleMillis || cut.endangersSlot()) {
        cut.close();
      }
    } catch (IOException e) {
      LOG.debug("Cannot look at the files of a resync chunk", e);
    }
    return cut.isClosed() ? Threads.Turn.DONE : WATCH_MILLIS;
  }
}
