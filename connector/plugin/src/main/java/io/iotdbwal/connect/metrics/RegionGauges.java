package io.iotdbwal.connect.metrics;

import io.iotdbwal.connect.control.ControlRecords;
import io.iotdbwal.connect.offset.Totals;
import io.iotdbwal.connect.status.GapLedger;
import io.iotdbwal.connect.status.OpenGap;
import io.iotdbwal.connect.status.RegionProgress;
import io.iotdbwal.io.Time;
import io.iotdbwal.resync.ResyncStatus;
import io.iotdbwal.source.Backlog;
import io.iotdbwal.source.Gap;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.SkippedFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lag is measured when it is read, from the files, so it stays true while polling is blocked. */
public final class RegionGauges implements RegionGaugesMBean {
  /** One scrape reads every attribute. */
  private static final long FRESH_MILLIS = 250;

  private static final int MAX_NOTIFICATIONS = 8;

  private final Time time;
  private final GapLedger gaps;
  private final Supplier<Waits> waits;
  private final Deque<SkippedFile> details = new ArrayDeque<>();
  private final Deque<String> notifications = new ArrayDeque<>();
  private final AtomicLong healthyAt;
  private final Object measuring = new Object();

  private volatile State state;

  private Backlog backlog = Backlog.NONE;
  private boolean unreadable;
  private @Nullable State measured;
  private long measuredAt;

  /**
   * What the polling thread last knew.
   *
   * @param backlog null for a removed region
   * @param unfinished whether something is left that the backlog's bytes need not show
   */
  public record State(
      Position position,
      Totals totals,
      long records,
      long retries,
      Backlog.@Nullable Probe backlog,
      boolean unfinished,
      @Nullable String obstacle,
      ResyncStatus resyncs) {}

  /**
   * How long the region's records have been waiting for Kafka.
   *
   * @param overtakenMillis how long one has kept the region's offset from being stored while Kafka
   *     took later ones. Reading can go on meanwhile
   * @param oldestMillis the age of the oldest that is not acknowledged, heartbeats aside
   */
  public record Waits(long overtakenMillis, @Nullable Long oldestMillis) {}

  public RegionGauges(Time time, GapLedger gaps, State initial, Supplier<Waits> waits) {
    this.time = time;
    this.gaps = gaps;
    this.waits = waits;
    this.state = initial;
    this.healthyAt = new AtomicLong(time.monotonicMillis());
  }

  /** For a region that is not read yet. */
  public static RegionGauges stalledAt(
      Time time, GapLedger gaps, Position position, Totals totals) {
    State state = new State(position, totals, 0, 0, null, true, null, ResyncStatus.IDLE);
    return new RegionGauges(time, gaps, state, () -> new Waits(0, null));
  }

  /** Reads no file. Any thread may ask. */
  public RegionProgress progress() {
    State now = state;
    Long waited = waits.get().oldestMillis();
    return new RegionProgress(
        now.position(),
        now.backlog() == null ? null : now.backlog().start(),
        waited == null ? null : time.wallMillis() - waited,
        now.obstacle(),
        now.resyncs().open(),
        now.resyncs().partitionsLeft(),
        now.resyncs().rows(),
        now.resyncs().obstacle(),
        now.resyncs().unloggedChanges());
  }

  GapLedger gaps() {
    return gaps;
  }

  public void update(State now) {
    if (!now.unfinished() || !now.position().equals(state.position())) {
      healthyAt.set(time.monotonicMillis());
    }
    state = now;
  }

  public synchronized void addDetails(List<SkippedFile> files) {
    details.addAll(files);
    while (details.size() > Gap.MAX_DETAILS) {
      details.removeFirst();
    }
  }

  public synchronized void addNotification(String json) {
    notifications.addLast(json);
    if (notifications.size() > MAX_NOTIFICATIONS) {
      notifications.removeFirst();
    }
  }

  @Override
  public long getFileGap() {
    return state.totals().fileGap();
  }

  @Override
  public long getFileGapEntries() {
    return state.totals().fileGapEntries();
  }

  @Override
  public long getWalGap() {
    return state.totals().walGap();
  }

  @Override
  public long getUnprovenFiles() {
    return state.totals().possiblyLostFiles();
  }

  @Override
  public long getPositionEpoch() {
    return state.position().epoch();
  }

  @Override
  public long getPositionFile() {
    return state.position().file();
  }

  @Override
  public long getPositionEntry() {
    return state.position().entry();
  }

  @Override
  public long getBytesBehind() {
    return backlog().bytes();
  }

  @Override
  public long getFilesBehind() {
    return backlog().files();
  }

  @Override
  public long getSecondsStalled() {
    synchronized (measuring) {
      if (backlog().bytes() == 0 && !unreadable && !state.unfinished()) {
        healthyAt.set(time.monotonicMillis());
      }
    }
    return Math.max(time.monotonicMillis() - healthyAt.get(), waits.get().overtakenMillis()) / 1000;
  }

  /** A file that is still written to looks new, so there only a stall shows the age. */
  @Override
  public long getSecondsBehind() {
    Backlog unread = backlog();
    long stalled = getSecondsStalled();
    long behind = progress().millisBehind(unread, time.wallMillis()) / 1000;
    return unread.bytes() > 0 ? Math.max(behind, stalled) : behind;
  }

  @Override
  public long getOpenGaps() {
    return gaps.count(gap -> true);
  }

  @Override
  public long getLastGapTimestampSeconds() {
    return gaps.lastGapAt() / 1000;
  }

  @Override
  public long getRetries() {
    return state.retries();
  }

  @Override
  public long getRecords() {
    return state.records();
  }

  @Override
  public long getOpenResyncs() {
    return state.resyncs().open();
  }

  @Override
  public long getResyncPartitionsLeft() {
    return state.resyncs().partitionsLeft();
  }

  @Override
  public long getResyncRows() {
    return state.resyncs().rows();
  }

  @Override
  public long getUnloggedChanges() {
    return state.resyncs().unloggedChanges();
  }

  @Override
  public long getPartlyRepairedGaps() {
    return gaps.count(OpenGap::partlyRepaired);
  }

  @Override
  public long getResyncSecondsBlocked() {
    long now = time.monotonicMillis();
    return (now - Math.min(now, state.resyncs().blockedSince())) / 1000;
  }

  @Override
  public synchronized String getNotifications() {
    return "[" + String.join(",", notifications) + "]";
  }

  @Override
  public synchronized String getDiagnostics() {
    return ControlRecords.json(details);
  }

  private Backlog backlog() {
    synchronized (measuring) {
      State now = state;
      if (!now.equals(measured) || time.monotonicMillis() - measuredAt >= FRESH_MILLIS) {
        try {
          backlog = now.backlog() == null ? Backlog.NONE : now.backlog().measure();
          unreadable = false;
        } catch (IOException e) {
          unreadable = true; // The last figures are kept, and the region counts as stalled.
        }
        measured = now;
        measuredAt = time.monotonicMillis();
      }
      return backlog;
    }
  }
}
