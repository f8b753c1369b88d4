package io.iotdbwal.connect.task;

import io.iotdbwal.connect.offset.RegionOffset;
import io.iotdbwal.connect.offset.Totals;
import io.iotdbwal.connect.record.FormatResult;
import io.iotdbwal.connect.record.RecordSizer;
import io.iotdbwal.connect.record.RecordSplitter;
import io.iotdbwal.connect.status.GapLedger;
import io.iotdbwal.node.Region;
import io.iotdbwal.source.ChangeSource;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Gap;
import io.iotdbwal.source.GapBuilder;
import io.iotdbwal.source.Notification;
import io.iotdbwal.source.RegionIdentity;
import io.iotdbwal.source.SourceEvent;
import io.iotdbwal.source.Written;
import java.util.function.Consumer;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Turns the events of one region's source into data records and gap events. Each record's offset is
 * the checkpoint right after it.
 */
final class RegionStream {
  private static final long SMALL_EVENT_BYTES = 64 * 1024;

  private final TaskContext context;
  private final RegionIdentity identity;
  private final ChangeSource source;
  private final RecordSplitter splitter;
  private final TagNaming tags;

  /** Null if the region's records need no catalog. */
  private final ColumnWaits.@Nullable Wait wait;

  private final RegionRecords records;
  private final Listener listener;
  private final boolean writesJson;
  private final NotificationChannels notifications;

  private SourceEvent.@Nullable Changes splitting;

  /** Rows that the open resync chunk has rejected, if a gap event would stop the stream. */
  private @Nullable GapBuilder rejectedInChunk;

  private Checkpoint checkpoint;
  private Totals totals;
  private boolean stopped;
  private long dataRecords;
  private long bytesRead;

  /** Hears of each gap event and notification as it is made. */
  interface Listener {
    Listener NONE = new Listener() {};

    /** {@code totals} include the gap. */
    default void reported(Gap gap, Totals totals, SourceRecord event) {}

    default void notified(Notification notification) {}
  }

  /** {@code jmx} takes each notification for that channel, as JSON. */
  RegionStream(
      TaskContext context,
      RegionRecords records,
      ChangeSource source,
      Listener listener,
      Consumer<String> jmx) {
    this.context = context;
    this.identity = records.identity();
    this.source = source;
    this.splitter = context.formats().forRegion(identity, records.tenure().term());
    this.tags = new TagNaming(source);
    ColumnWaits waits = context.columnWaits();
    boolean needsCatalog = splitter.hasTableColumns() && identity.region().isTableModel();
    this.wait = waits != null && needsCatalog ? waits.forRegion() : null;
    this.records = records;
    this.listener = listener;
    this.writesJson = context.config().writesJson();
    this.notifications = new NotificationChannels(context.config(), records, jmx);
    this.checkpoint = records.lastOffset().checkpoint();
    this.totals = records.lastOffset().totals();
  }

  /** Adds at most one record, and returns whether more may follow at once. */
  boolean advance(Batch batch) {
    if (stopped || (wait != null && wait.goesOn())) {
      return false;
    }
    SourceEvent.Changes changes = splitting;
    if (changes == null) {
      return read(batch) && !stopped;
    }
    split(changes, batch);
    return !stopped;
  }

  void announce(GapLedger.Acknowledgement ack, Batch batch) {
    notifications.send(ack, context.time().wallMillis(), offset(), batch);
  }

  /** Where to resume once the records so far are in Kafka. */
  RegionOffset offset() {
    return new RegionOffset(checkpoint, totals);
  }

  /** Whether {@code gap.policy=fail} has ended the stream at a gap event. */
  boolean isStopped() {
    return stopped;
  }

  /** Whether the last changes that were read still have records to give. */
  boolean isSplitting() {
    return splitting != null;
  }

  /** While the stream waits for the catalog, the monotonic time at which to advance it again. */
  @Nullable Long resumesAt() {
    return wait == null ? null : wait.recheckAt();
  }

  long dataRecords() {
    return dataRecords;
  }

  long bytesRead() {
    return bytesRead;
  }

  private boolean read(Batch batch) {
    SourceEvent event = source.next();
    if (event == null) {
      checkpoint = source.checkpoint();
    } else if (event instanceof SourceEvent.Changes changes) {
      context.protocol().check(context, identity.region(), changes);
      splitting = changes;
      splitter.begin(changes, tags.next(changes));
      if (wait != null) {
        boolean large = source.isLoaded() || changes.bytes() > SMALL_EVENT_BYTES;
        wait.begin(() -> splitter.knowsColumns(changes), large);
      }
      bytesRead += changes.bytes();
      batch.charge(RecordSizer.memoryOfReading(changes, writesJson));
    } else if (event instanceof SourceEvent.Skipped skipped) {
      checkpoint = skipped.after();
      tags.forget();
      report(skipped.gap(), batch);
    } else if (event instanceof SourceEvent.PossibleLoss loss) {
      checkpoint = loss.after();
      tags.forget();
      totals = totals.plusPossibleLoss(loss.files());
    } else if (event instanceof SourceEvent.Notice notice) {
      checkpoint = notice.after();
      listener.notified(notice.notification());
      notifications.send(notice, offset(), batch);
    } else if (event instanceof SourceEvent.ChunkEnd end) {
      checkpoint = end.after();
      if (rejectedInChunk != null) {
        report(rejectedInChunk.build(checkpoint.position()), batch);
      }
    }
    return event != null;
  }

  private void split(SourceEvent.Changes changes, Batch batch) {
    FormatResult result = splitter.next();
    checkpoint = result == null ? changes.after() : splitter.checkpoint();
    if (result instanceof FormatResult.RecordData data) {
      batch.add(records.data(data, offset()));
      batch.charge(data.bytes());
      dataRecords++;
    } else if (result instanceof FormatResult.RejectedRow row) {
      reject(changes, row, batch);
    } else {
      splitting = null;
    }
  }

  private void reject(SourceEvent.Changes changes, FormatResult.RejectedRow row, Batch batch) {
    GapBuilder gap =
        rejectedInChunk == null ? new GapBuilder(identity.region(), row.at()) : rejectedInChunk;
    gap.add(changes.file().skipRow(row.cause(), row.at().entry(), row.reason()), null);
    gap.loseIndexes(0);
    if (changes.snapshot() == null) {
      Written written = source.written(changes.file().version());
      report(gap.build(checkpoint.position()).with(written), batch);
    } else if (context.config().failsOnGap()) {
      // A restart repeats an unfinished chunk, and would stop at the same row for ever.
      rejectedInChunk = gap;
    } else {
      report(gap.build(splitter.position()), batch);
    }
  }

  private void report(Gap found, Batch batch) {
    Gap gap = found.naming(this::publishes);
    totals = totals.plus(gap);
    SourceRecord event = records.gap(gap, offset());
    batch.add(event);
    stopped = context.config().failsOnGap();
    listener.reported(gap, totals, event);
  }

  /** Whether the filters accept a device's path, or a table. */
  private boolean publishes(String target) {
    Region region = identity.region();
    return region.isTableModel()
        ? context.config().tables().accepts(region.database() + "." + target)
        : context.config().devices().accepts(target);
  }
}
