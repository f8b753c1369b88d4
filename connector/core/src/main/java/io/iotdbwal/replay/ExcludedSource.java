package io.iotdbwal.replay;

import io.iotdbwal.io.Text;
import io.iotdbwal.node.Region;
import io.iotdbwal.source.ChangeSource;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.SourceEvent;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A region whose database is left out. It has no events, and only its checkpoint moves. */
public final class ExcludedSource implements ChangeSource {
  private static final Logger LOG = LoggerFactory.getLogger(ExcludedSource.class);
  private static final long NEWEST_GENERATION = Long.MAX_VALUE;

  private final Region region;
  private final WalStore store;
  private final ReplayState state;

  public ExcludedSource(Region region, WalStore store, ReplayContext context, Checkpoint from)
      throws IOException {
    this.region = region;
    this.store = store;
    this.state =
        new ReplayState(
            region, context, ReadCursor.resuming(from), new EpochHistory(EpochStore.NONE));
  }

  @Override
  public @Nullable SourceEvent next() {
    try {
      Situation now =
          state.situation(
              store.list(NEWEST_GENERATION), Listing.Removal.UNRECORDED, Finding.Tail.UNKNOWN);
      state.apply(GapRules.decide(now, new Finding.Excluded()));
    } catch (IOException e) {
      LOG.warn("Cannot list region {}: {}", region, Text.quote(Text.describe(e)));
    }
    return null;
  }

  @Override
  public Checkpoint checkpoint() {
    return state.checkpoint();
  }

  @Override
  public long dueAt() {
    return Long.MAX_VALUE;
  }

  @Override
  public Status status() {
    return Status.IDLE;
  }
}
