package io.iotdbwal.connect.task;

import io.iotdbwal.connect.offset.RegionOffset;
import io.iotdbwal.connect.offset.Totals;
import io.iotdbwal.connect.status.GapStore;
import io.iotdbwal.io.Threads;
import io.iotdbwal.node.Region;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.source.Checkpoint;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Unlinks the files before the offsets that Connect has stored, and tells the sources of them. Only
 * an offset read back from the store counts, since a crash replays from there. That read blocks
 * while Kafka is down, so this has its own thread.
 */
final class SlotReclaimer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SlotReclaimer.class);
  private static final long PERIOD_MILLIS = 1000;

  /** Files that IoTDB still has can stay for hours, so a quiet region is seldom looked at. */
  private static final int QUIET_ROUNDS = 60;

  /** An eviction that was under way at a reclaim writes its note afterwards. This outlasts it. */
  private static final int SECOND_PASS_ROUNDS = 30;

  private final TaskContext context;
  private final Regions regions;
  private final boolean keepsNodeOffset;
  private final Map<RegionPublisher, State> states = new HashMap<>();
  private final Map<RegionPublisher, Checkpoint> finished = new ConcurrentHashMap<>();
  private final Set<Region> keptForGauges = new HashSet<>();
  private volatile boolean open = true;
  private boolean firstStartForgotten;
  private Threads.@Nullable Loop loop;

  private static final class State {
    @Nullable RegionOffset stored;
    boolean reclaimed;
    long roundsSinceReclaim;
    int rounds;
  }

  SlotReclaimer(TaskContext context, Regions regions, boolean keepsNodeOffset) {
    this.context = context;
    this.regions = regions;
    this.keepsNodeOffset = keepsNodeOffset;
  }

  void start(Threads threads) {
    loop = threads.repeat(context.config().name(), "reclaim", this::takeTurn);
  }

  /** Whether {@link #takeFinished} is true of any region. */
  boolean hasFinished() {
    return !finished.isEmpty();
  }

  /** Whether the region's removal is stored, its files are gone, and it has no gap to show. */
  boolean takeFinished(RegionPublisher publisher) {
    // The region may have returned, and been removed again, since that removal was stored.
    Checkpoint stored = finished.remove(publisher);
    return stored != null && sameFile(stored, publisher.checkpoint());
  }

  @Override
  public void close() {
    open = false;
    if (loop != null) {
      loop.cancel();
    }
  }

  private long takeTurn() {
    try {
      round();
    } catch (RuntimeException e) {
      if (open) {
        LOG.warn("Cannot reclaim published WAL files, retrying", e);
      }
    }
    return PERIOD_MILLIS;
  }

  private void round() {
    Slot slot = context.slot();
    if (slot != null && !firstStartForgotten && regions.isNodeOffsetStored()) {
      firstStartForgotten = KnownRegions.forgetFirstStart(slot.firstStart());
    }
    List<RegionPublisher> publishers = List.copyOf(regions.all());
    states.keySet().retainAll(new HashSet<>(publishers));
    finished.keySet().retainAll(states.keySet());
    Set<Region> wanted = new HashSet<>();
    for (RegionPublisher publisher : publishers) {
      State state = states.computeIfAbsent(publisher, each -> new State());
      if (state.stored == null
          || !sameFile(state.stored.checkpoint(), publisher.sent())
          || publisher.source().awaitsStoredOffset()) {
        wanted.add(publisher.region());
      }
    }
    Set<Region> absent = new HashSet<>(keepsNodeOffset ? regions.known.regions() : Set.of());
    absent.removeIf(region -> regions.hasFolder(region) || keptForGauges.contains(region));
    wanted.addAll(absent);
    Map<Region, RegionOffset> stored = regions.stored(wanted);
    for (Map.Entry<RegionPublisher, State> each : states.entrySet()) {
      Region region = each.getKey().region();
      try {
        reclaim(each.getKey(), each.getValue(), stored.get(region));
      } catch (IOException e) {
        if (open) {
          LOG.warn("Cannot reclaim the published WAL files of region {}, retrying", region, e);
        }
      }
    }
    for (Region region : absent) {
      RegionOffset offset = stored.get(region);
      if ((offset != null && canBeRetired(region, offset)) || hasLeft(region)) {
        regions.known.forget(region);
      } else if (offset != null && offset.checkpoint().isRemoved()) {
        keptForGauges.add(region);
      }
    }
  }

  private void reclaim(RegionPublisher publisher, State state, @Nullable RegionOffset read)
      throws IOException {
    if (read != null) {
      publisher.stored(read.checkpoint());
    }
    if (read != null
        && (state.stored == null || !sameFile(state.stored.checkpoint(), read.checkpoint()))) {
      state.stored = read;
      state.reclaimed = false;
      state.rounds = 0;
      state.roundsSinceReclaim = 0;
    } else if (state.reclaimed && ++state.roundsSinceReclaim == SECOND_PASS_ROUNDS) {
      state.reclaimed = false;
      state.rounds = 0;
    }
    RegionOffset stored = state.stored;
    if (stored == null
        || state.reclaimed
        // The slot makes a restart find a removed region, and send its delete and last heartbeat.
        || (stored.checkpoint().isRemoved()
            && (publisher.source().awaitsStoredOffset() || !publisher.hasEnded()))
        || !publisher.hasPassed(stored.checkpoint())
        || (state.rounds++ % QUIET_ROUNDS != 0 && regions.isQuiet(publisher.region()))) {
      return;
    }
    Slot slot = context.slot();
    state.reclaimed = slot == null || slot.reclaim(publisher.region(), stored.checkpoint());
    if (canBeRetired(publisher.region(), stored)) {
      finished.put(publisher, stored.checkpoint());
    }
  }

  private boolean hasLeft(Region region) {
    Slot slot = context.slot();
    try {
      return slot != null && context.owners() != null && slot.hasLeft(region);
    } catch (IOException e) {
      LOG.debug("Cannot read the owner of region {}", region, e);
      return false;
    }
  }

  private boolean canBeRetired(Region region, RegionOffset offset) {
    Slot slot = context.slot();
    return offset.checkpoint().isRemoved()
        && offset.totals().equals(Totals.NONE)
        && (slot == null || !new GapStore(context.disk(), slot).mayHaveGaps(region));
  }

  private static boolean sameFile(Checkpoint one, Checkpoint other) {
    return one.position().epoch() == other.position().epoch()
        && one.position().file() == other.position().file()
        && one.generation() == other.generation()
        && one.removed() == other.removed();
  }
}
