package io.iotdbwal.slot;

import io.iotdbwal.io.Platform;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Threads;
import io.iotdbwal.io.Watcher;
import io.iotdbwal.node.Region;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a slot filled and within its limits until it is closed. Linking has a thread of its own,
 * since evicting files waits for the disk.
 */
public final class SlotKeeper implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(SlotKeeper.class);
  private static final long LIMIT_PAUSE_MILLIS = 200;

  /** An empty slot's limits are checked this many times less often than folders are listed. */
  private static final int IDLE_FACTOR = 12;

  private final Slot slot;
  private final Platform platform;
  private final KeeperMark mark;
  private final Watcher watcher;
  private final AtomicBoolean walChanged = new AtomicBoolean(true);
  private final List<Threads.Loop> loops = new ArrayList<>();

  private volatile boolean open = true;
  private long limit;
  private long limitsDueAt;
  private @Nullable RetentionEnforcer lastRetention;

  private SlotKeeper(Slot slot, Platform platform, Keeper.Kind kind) throws IOException {
    this.slot = slot;
    this.platform = platform;
    this.mark = new KeeperMark(slot, platform.disk(), platform.time(), kind);
    this.limit = slot.settings().maxBytes();
    this.watcher = platform.disk().watcher(false);
  }

  /** Returns once every file that IoTDB has now is linked, or has failed to be. */
  public static SlotKeeper start(Slot slot, Platform platform, Keeper.Kind kind)
      throws IOException, InterruptedException {
    SlotKeeper keeper = new SlotKeeper(slot, platform, kind);
    LinkLoop links = new LinkLoop(slot, platform.disk(), platform.time(), keeper.watcher);
    try {
      links.start();
    } catch (InterruptedException | RuntimeException e) {
      keeper.close();
      throw e;
    }
    keeper.mark.renewIfDue();
    String connector = slot.settings().owner();
    keeper.loops.add(platform.threads().repeat(connector, "slot-link", () -> keeper.link(links)));
    keeper.loops.add(platform.threads().repeat(connector, "slot-limit", keeper::applyLimits));
    return keeper;
  }

  @Override
  public void close() throws IOException {
    open = false;
    try {
      watcher.close();
    } finally {
      loops.forEach(Threads.Loop::stop);
      mark.remove();
    }
  }

  private long link(LinkLoop links) throws InterruptedException {
    if (links.turn(() -> open)) {
      walChanged.set(true);
    }
    return open ? 0 : Threads.Turn.DONE;
  }

  /** Other programs use up free space, and events can be lost, so this also runs on a timer. */
  private long applyLimits() {
    mark.renewIfDue();
    boolean prompted = walChanged.getAndSet(false);
    long now = platform.time().monotonicMillis();
    if (open && (prompted || now >= limitsDueAt)) {
      limitsDueAt = now + slot.settings().listMillis();
      try {
        reclaimUnowned();
        RetentionEnforcer retention = RetentionEnforcer.take(slot, platform.disk(), lastRetention);
        lastRetention = retention;
        if (!prompted && retention.usage().bytes() == 0) {
          limitsDueAt = now + IDLE_FACTOR * slot.settings().listMillis();
        }
        logLimit(retention.usage().limit());
        retention.enforce(mark::renewIfDue);
      } catch (IOException e) {
        LOG.warn("Cannot hold the slot to its limits, retrying: {}", Text.quote(Text.describe(e)));
      }
    }
    return LIMIT_PAUSE_MILLIS;
  }

  private void logLimit(long inForce) {
    if (inForce != limit) {
      limit = inForce;
      LOG.info(
          "After iotdb-wal limit, the slot {} holds up to {} bytes. slot.max.bytes is {}",
          Text.quote(slot.roots()),
          inForce,
          slot.settings().maxBytes());
    }
  }

  /** This needs no offset, so it also works in {@code pin} and while Kafka is down. */
  private void reclaimUnowned() throws IOException {
    if (slot.owners().isEmpty()) {
      return;
    }
    for (Region region : slot.regions()) {
      try {
        slot.region(region).reclaimUnlessOwned();
      } catch (IOException e) {
        LOG.warn(
            "Cannot reclaim the files of region {}, retrying: {}",
            region,
            Text.quote(Text.describe(e)));
      }
    }
  }
}
