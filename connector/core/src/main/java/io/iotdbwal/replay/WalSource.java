package io.iotdbwal.replay;

import io.iotdbwal.io.Text;
import io.iotdbwal.node.Region;
import io.iotdbwal.source.ChangeSource;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.SourceEvent;
import io.iotdbwal.source.Written;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Replays one region's log. Each step has three parts: {@link RegionReader} finds what is at the
 * cursor, {@link GapRules} gives a verdict, and {@link ReplayState} applies it.
 */
public final class WalSource implements ChangeSource {
  /** After this many files with no event, other regions get a turn and the task can stop. */
  private static final int MAX_FILES_IN_A_TURN = 64;

  private final Region region;
  private final EpochHistory epochs;
  private final ReplayState state;
  private final RegionReader reader;
  private final RetrySchedule schedule;

  private final WriteTimes times;
  private boolean saveFailed;
  private boolean caughtUp;

  public WalSource(Region region, WalStore store, ReplayContext context, Checkpoint from)
      throws IOException {
    this.region = region;
    this.epochs = new EpochHistory(store.epochs());
    long generation = from.isRemoved() ? from.generation() : store.generationOf(from.generation());
    ReadCursor start = epochs.resume(ReadCursor.resuming(from), generation);
    this.state = new ReplayState(region, context, start, epochs);
    this.reader = new RegionReader(region, store, context);
    this.schedule = new RetrySchedule(context.settings(), context.time());
    this.times = new WriteTimes(context.disk(), store);
    reader.noteFolder(start);
  }

  /**
   * {@inheritDoc}
   *
   * @throws UnsupportedWalException at a file that can be neither read nor skipped
   */
  @Override
  public @Nullable SourceEvent next() {
    caughtUp = false;
    boolean reading = !state.hasEvent() && schedule.beginAttempt();
    for (int files = 0; reading; ) {
      long file = state.cursor().file();
      reading = step(reader.look(state.cursor(), state.heldIndex())) && !state.hasEvent();
      if (reading && state.cursor().file() != file && ++files == MAX_FILES_IN_A_TURN) {
        schedule.resumeAtOnce();
        reading = false;
      }
    }
    SourceEvent event = state.nextEvent();
    return event instanceof SourceEvent.Skipped skipped
        ? new SourceEvent.Skipped(skipped.gap().with(times.take()), skipped.after())
        : event;
  }

  @Override
  public Written written(long version) {
    return times.of(reader.listing(), version);
  }

  /** Whether the last call of {@link #next} read the log to its end. */
  public boolean isCaughtUp() {
    return caughtUp;
  }

  /**
   * Whether IoTDB no longer had the folder at the last look, even if the slot has yet to say so.
   */
  public boolean hasVanished() {
    Listing listing = reader.listing();
    return listing.removal() != null || listing.unnoticed() != Listing.Unnoticed.NOTHING;
  }

  /** Whether something is left that cannot be read now. */
  public boolean isBlocked() {
    return schedule.isBlocked();
  }

  /** Whether a resync chunk may come before the next event. */
  public boolean isBetweenRequests() {
    return state.isBetweenRequests();
  }

  /** Stores and returns an epoch for a resync chunk. The log goes on in the next. */
  public long takeEpoch() throws IOException {
    return state.takeEpoch();
  }

  @Override
  public long continuousSince() {
    return epochs.continuousSince();
  }

  /** A failure holds nothing back, since IoTDB may delete the files meanwhile. */
  @Override
  public void beforeSending() {
    try {
      epochs.save();
      saveFailed = false;
    } catch (IOException e) {
      if (!saveFailed) {
        ReplayLog.epochsNotSaved(region, e);
      }
      saveFailed = true;
    }
  }

  @Override
  public Checkpoint checkpoint() {
    return state.checkpoint();
  }

  @Override
  public long dueAt() {
    return schedule.dueAt();
  }

  @Override
  public Status status() {
    return schedule.status(reader.backlog(state.cursor()));
  }

  @Override
  public boolean isLoaded() {
    return state.hasEvent() || (!schedule.isBlocked() && reader.isLoaded());
  }

  @Override
  public void park() {
    reader.park();
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }

  /** Acts on one finding, and returns whether to look again at once. */
  private boolean step(Finding finding) {
    ReadCursor from = state.cursor();
    Verdict verdict =
        GapRules.decide(
            state.situation(reader.listing(), reader.ifRecreated(), reader.tail()), finding);
    state.apply(verdict);
    noteTimes(finding, from, verdict);
    if (verdict instanceof Verdict.Move move) {
      ReplayLog.moved(region, from, move, state.cursor());
      reader.follow(finding, from, move, state.cursor());
      schedule.reset();
    } else if (verdict instanceof Verdict.Adopt) {
      return step(finding); // The finding itself still needs its verdict.
    } else if (verdict instanceof Verdict.Salvage) {
      reader.salvage(finding);
    } else if (verdict instanceof Verdict.Wait wait) {
      schedule.await(wait, reader.relistAt());
      caughtUp = wait.obstacle() == null;
      return false;
    } else if (verdict instanceof Verdict.Retry retry) {
      String reason = Text.describe(retry.error());
      ReplayLog.retry(region, from, schedule.backOff(reason), reason);
      reader.reopen();
      return false;
    } else if (verdict instanceof Verdict.Fail fail && !state.hasEvent()) {
      throw fail.error();
    }
    return true;
  }

  private void noteTimes(Finding finding, ReadCursor from, Verdict verdict) {
    Loss loss = verdict instanceof Verdict.Move move ? move.loss() : null;
    boolean whole =
        verdict instanceof Verdict.FinishFile
            || (verdict instanceof Verdict.Wait wait && wait.obstacle() == null);
    if (loss != null) {
      times.noteLoss(reader.listing(), from.file(), loss);
    } else if (whole && state.heldIndex() == null && finding instanceof Finding.EndOfData end) {
      times.noteRead(end.file().stamp());
    }
  }
}
