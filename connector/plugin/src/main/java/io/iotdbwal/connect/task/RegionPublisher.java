package io.iotdbwal.connect.task;

import io.iotdbwal.connect.metrics.RegionGauges;
import io.iotdbwal.connect.offset.RegionOffset;
import io.iotdbwal.connect.offset.Totals;
import io.iotdbwal.connect.status.GapLedger;
import io.iotdbwal.node.Region;
import io.iotdbwal.resync.ResyncSource;
import io.iotdbwal.resync.ResyncStatus;
import io.iotdbwal.source.ChangeSource;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Gap;
import io.iotdbwal.source.Notification;
import io.iotdbwal.source.RegionIdentity;
import java.io.Closeable;
import java.io.IOException;
import org.apache.kafka.connect.source.SourceRecord;

/** Runs one region's turns: its stream, then its heartbeat, then its gauges. */
final class RegionPublisher implements Closeable {
  /** Caps a turn, since a source's buffer may never run empty. */
  private static final long MAX_TURN_BYTES = 32 << 20;

  private final ChangeSource source;
  private final GapLedger gaps;
  private final RegionRecords records;
  private final RegionStream stream;
  private final Completeness completeness;
  private final Heartbeats heartbeats;
  private final RegionGauges gauges;

  private long bytesBeforeTurn;

  RegionPublisher(
      TaskContext context,
      Region region,
      RegionOffset from,
      ChangeSource source,
      GapLedger gaps,
      DeferredFailure failure,
      InFlightLimiter inFlight) {
    this.source = source;
    this.gaps = gaps;
    this.records = new RegionRecords(context, region, from);
    this.stream =
        new RegionStream(
            context, records, source, listener(failure), json -> gauges().addNotification(json));
    this.completeness = new Completeness(inFlight, context.time(), records.tenure().isInService());
    this.heartbeats =
        new Heartbeats(records, completeness, context.time(), context.config().heartbeatMillis());
    this.gauges =
        new RegionGauges(
            context.time(), gaps, state(false), () -> inFlight.waitsOf(context.partition(region)));
  }

  RegionIdentity identity() {
    return records.identity();
  }

  Region region() {
    return identity().region();
  }

  GapLedger gaps() {
    return gaps;
  }

  RegionGauges gauges() {
    return gauges;
  }

  /**
   * Adds records until the batch is full or the region has no more. Returns whether it may have.
   *
   * @param othersWait whether other regions are waiting. If so, a turn longer than one batch ends
   *     once the source buffers little
   */
  boolean fill(Batch batch, boolean othersWait) {
    boolean yields = othersWait && turnBytes() > 0;
    boolean more = true;
    try {
      if (!heartbeats.isStarted() || (heartbeats.isOverdue() && !stream.isStopped())) {
        heartbeat(batch);
      }
      GapLedger.Acknowledgement ack = gaps.nextAcknowledgement();
      if (ack != null && !stream.isStopped()) {
        stream.announce(ack, batch);
      }
      int before = batch.records().size();
      while (more && !batch.isFull() && (!yields || isLoaded())) {
        more = stream.advance(batch);
      }
      boolean unfinished = more || stream.isStopped() || stream.resumesAt() != null;
      completeness.afterTurn(batch.records().size() > before, unfinished ? null : source);
      if (!batch.isFull() && !stream.isStopped()) {
        heartbeats.sendIfDue(stream.offset(), batch);
      }
      return more;
    } finally {
      gaps.save(); // Before the source forgets a notification that it has delivered.
      source.beforeSending();
      gauges.update(state(more || stream.isStopped()));
    }
  }

  void heartbeat(Batch batch) {
    heartbeats.send(stream.offset(), batch);
  }

  /** The monotonic time at which {@link #fill} has work even if no file changes. */
  long dueAt() {
    Long resumesAt = stream.resumesAt();
    return Math.min(
        resumesAt == null ? source.dueAt() : resumesAt,
        Math.min(heartbeats.dueAt(stream.offset()), gaps.dueAt()));
  }

  /** Whether this holds memory that it should use up before another region takes more. */
  boolean isLoaded() {
    return stream.isSplitting() || (turnBytes() < MAX_TURN_BYTES && source.isLoaded());
  }

  void endTurn() {
    bytesBeforeTurn = stream.bytesRead();
    source.park();
  }

  /** The checkpoint of the last record. Any thread may ask. */
  Checkpoint sent() {
    return records.lastOffset().checkpoint();
  }

  /** Whether the files before a stored offset are ones that were read. Any thread may ask. */
  boolean hasPassed(Checkpoint stored) {
    Checkpoint sent = sent();
    long epoch = stored.position().epoch();
    // In any other epoch, the offset may name files of a slot or a folder that was recreated.
    boolean sameFiles =
        epoch == sent.position().epoch()
            || (epoch < sent.position().epoch() && epoch >= source.continuousSince());
    return stored.generation() < sent.generation()
        || (stored.generation() == sent.generation() && sameFiles);
  }

  /** Takes an offset that Connect has stored. Any thread may call this. */
  void stored(Checkpoint offset) {
    source.stored(offset);
    records.tenure().stored().accept(offset);
  }

  /** Other threads may use only those of its methods that say so. */
  ChangeSource source() {
    return source;
  }

  /** How far the region has been read, which a heartbeat may have yet to send. */
  Checkpoint checkpoint() {
    return stream.offset().checkpoint();
  }

  boolean isRemoved() {
    return checkpoint().isRemoved();
  }

  /** Whether Kafka has a removed region's last heartbeat. Any thread may ask. */
  boolean hasEnded() {
    return heartbeats.haveEnded();
  }

  @Override
  public void close() throws IOException {
    source.close();
  }

  private long turnBytes() {
    return stream.bytesRead() - bytesBeforeTurn;
  }

  private RegionStream.Listener listener(DeferredFailure failure) {
    return new RegionStream.Listener() {
      @Override
      public void reported(Gap gap, Totals totals, SourceRecord event) {
        gaps.add(gap, totals);
        gauges().addDetails(gap.files());
        if (stream.isStopped()) {
          failure.saveGap(identity(), gap, event);
        }
      }

      @Override
      public void notified(Notification notification) {
        gaps.apply(notification);
      }
    };
  }

  private RegionGauges.State state(boolean more) {
    RegionOffset offset = stream.offset();
    ChangeSource.Status status = source.status();
    return new RegionGauges.State(
        offset.checkpoint().position(),
        offset.totals(),
        stream.dataRecords(),
        status.retries(),
        isRemoved() ? null : status.backlog(),
        more || status.obstacle() != null,
        status.obstacle(),
        source instanceof ResyncSource resyncs ? resyncs.resyncStatus() : ResyncStatus.IDLE);
  }
}
