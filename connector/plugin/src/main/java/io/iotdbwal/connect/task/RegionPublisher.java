package io.iotdbwal.connect.task;

import io.iotdbwal.connect.metrics.RegionGauges;
import io.iotdbwal.connect.offset.RegionOffset;
import io.iotdbwal.connect.offset.Totals;
import io.iotdbwal.connect.record.FormatResult;
import io.iotdbwal.connect.record.RecordSizer;
import io.iotdbwal.connect.record.RecordSplitter;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.Region;
import io.iotdbwal.replay.WalSource;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Gap;
import io.iotdbwal.source.RegionIdentity;
import io.iotdbwal.source.SkippedFile;
import io.iotdbwal.source.SourceEvent;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns one region's steps into records, each with an offset that is an exact resume point. */
final class RegionPublisher implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(RegionPublisher.class);

  /** Filtered writes would otherwise cost one heartbeat each. */
  private static final long MOVED_HEARTBEAT_MILLIS = 100;

  /** Entries can straddle segments so that a reader never comes to hold little. */
  private static final long MAX_TURN_BYTES = 32 << 20;

  final RegionIdentity origin;
  final RegionGauges gauges;

  private final TaskContext context;
  private final Map<String, String> partition;
  private final WalSource reader;
  private final RecordSplitter cutter;
  private final boolean wanted;

  private SourceEvent.@Nullable Changes step;
  private Checkpoint progress;
  private Totals totals;
  private long records;
  private long turnBytes;
  private @Nullable SourceRecord fatalGap;

  /** The offset of the last record. The thread that releases the slot reads it. */
  private volatile RegionOffset sent;

  private boolean announced;
  private long heartbeatAt;

  RegionPublisher(TaskContext context, Region region, RegionOffset from) {
    this.context = context;
    this.origin = context.origin(region);
    this.partition = context.partition(region);
    this.reader = new WalSource(region, context.source(region), context.replay(), from.progress());
    this.cutter = context.formats().forRegion(origin);
    this.wanted = context.config().publishes(region.database());
    this.progress = from.progress();
    this.totals = from.totals();
    this.sent = from;
    this.gauges = new RegionGauges(context.time(), state(false));
  }

  /**
   * Adds records until the batch is full or the region has no more. Returns whether it may have.
   *
   * @param othersWait if so, a turn that has outlasted a batch ends once it holds little memory
   */
  boolean fill(Batch batch, boolean othersWait) {
    boolean yields = othersWait && turnBytes > 0;
    boolean more = true;
    try {
      if (!announced) {
        heartbeat(batch);
      }
      while (more && !batch.isFull() && fatalGap == null && (!yields || isLoaded())) {
        more = step == null ? read(batch) : cut(step, batch);
      }
      if (!batch.isFull() && fatalGap == null && now() >= heartbeatDue()) {
        heartbeat(batch);
      }
      return more && fatalGap == null;
    } finally {
      gauges.update(state(more));
    }
  }

  void heartbeat(Batch batch) {
    Struct value =
        ControlRecords.heartbeat(origin, progress.position(), context.time().wallMillis());
    batch.add(record(context.config().heartbeatTopic(), value));
    heartbeatAt = now() - (announced ? 0 : MOVED_HEARTBEAT_MILLIS);
    announced = true;
  }

  /** The monotonic time at which {@link #fill} has work even if no file changes. */
  long dueAt() {
    return announced ? Math.min(reader.dueAt(), heartbeatDue()) : Long.MIN_VALUE;
  }

  /** Whether this holds memory that it should use up before another region takes more. */
  boolean isLoaded() {
    return step != null || (turnBytes < MAX_TURN_BYTES && reader.isLoaded());
  }

  /** Lets other regions use this one's memory. */
  void endTurn() {
    turnBytes = 0;
    reader.park();
  }

  WalSource reader() {
    return reader;
  }

  RegionOffset sent() {
    return sent;
  }

  boolean isRemoved() {
    return progress.removed() != 0;
  }

  /** Under {@code gap.policy=fail}, the event behind which this region publishes nothing. */
  @Nullable SourceRecord fatalGap() {
    return fatalGap;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }

  private boolean read(Batch batch) {
    SourceEvent next = wanted ? reader.next() : skip();
    if (next == null) {
      progress = reader.progress();
      return false;
    }
    if (next instanceof SourceEvent.Changes changes) {
      step = changes;
      turnBytes += changes.bytes();
      cutter.begin(changes);
      batch.charge(RecordSizer.memoryOfReading(changes));
      return true;
    }
    progress = next.after();
    if (next instanceof SourceEvent.Skipped skipped) {
      report(skipped.gap(), batch);
    } else if (next instanceof SourceEvent.PossibleLoss unproven) {
      totals = totals.plusUnproven(unproven.files());
    }
    return true;
  }

  private @Nullable SourceEvent skip() {
    try {
      reader.skipToNewest();
    } catch (IOException e) {
      LOG.warn("Cannot list region {}: {}", origin.region(), Text.quote(Text.describe(e)));
    }
    return null;
  }

  private boolean cut(SourceEvent.Changes changes, Batch batch) {
    FormatResult piece = cutter.next();
    if (piece == null) {
      progress = changes.after();
      step = null;
      return true;
    }
    progress = cutter.checkpoint();
    if (piece instanceof FormatResult.RecordData message) {
      batch.add(record(message));
      batch.charge(message.bytes());
      records++;
    } else if (piece instanceof FormatResult.RejectedRow refusal) {
      SkippedFile detail = reader.describe(refusal.cause(), refusal.at(), refusal.reason());
      report(Gap.ofRow(origin.region(), refusal.at(), detail), batch);
    }
    return true;
  }

  private void report(Gap gap, Batch batch) {
    totals = totals.plus(gap);
    gap.files().forEach(file -> gauges.addDetail(ControlRecords.json(file)));
    Struct event = ControlRecords.gap(origin, gap, totals, context.time().wallMillis());
    SourceRecord record = record(context.config().gapTopic(), event);
    batch.add(record);
    if (context.config().failsOnGap()) {
      fatalGap = record;
    }
  }

  private long heartbeatDue() {
    if (!progress.equals(sent.progress()) || !totals.equals(sent.totals())) {
      return heartbeatAt + MOVED_HEARTBEAT_MILLIS;
    }
    return isRemoved() ? Long.MAX_VALUE : heartbeatAt + context.config().heartbeatMillis();
  }

  private SourceRecord record(String topic, Struct value) {
    return record(
        new FormatResult.RecordData(
            topic, Schema.STRING_SCHEMA, origin.partition(), value, null, 0));
  }

  private SourceRecord record(FormatResult.RecordData message) {
    RegionOffset offset = new RegionOffset(progress, totals);
    sent = offset;
    // Brokers refuse or expire records by their timestamp, so IoTDB's time stays in the value.
    return new SourceRecord(
        partition,
        offset,
        message.topic(),
        null,
        message.keySchema(),
        message.key(),
        message.value().schema(),
        message.value(),
        null,
        message.headers());
  }

  private RegionGauges.State state(boolean more) {
    return new RegionGauges.State(
        progress.position(),
        totals,
        records,
        reader.retries(),
        wanted && !isRemoved() ? reader.backlog() : null,
        more || reader.obstacle() != null);
  }

  private long now() {
    return context.time().monotonicMillis();
  }
}
