package io.iotdbwal.connect.task;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.config.Keys;
import io.iotdbwal.connect.metrics.Registration;
import io.iotdbwal.connect.offset.Partitions;
import io.iotdbwal.io.Platform;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Threads;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.slot.Claims;
import io.iotdbwal.slot.SharedKeeper;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotSettings;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A connector's or a task's hold on the slot. Both have one, since pausing stops the connector
 * instance and a failure stops the task.
 *
 * <p>A distributed worker stops both within seconds of losing Kafka, which is when the slot matters
 * most. So a lease that ends during an outage goes on linking, and keeps its gauges, until its
 * successor has started on some worker, or for {@code slot.linger.ms}.
 */
public final class SlotLease {
  public static final String CONNECTOR_ROLE = "connector";

  private static final Logger LOG = LoggerFactory.getLogger(SlotLease.class);

  /** Well within the five seconds that Connect allows for stopping. */
  private static final long PROBE_MILLIS = 2000;

  private static final long CLAIM_CHECK_MILLIS = 500;

  /** Bridges a restart of the connector instance. */
  private static final long GRACE_MILLIS = 10_000;

  private final ConnectorConfig config;
  private final Slot slot;
  private final String role;
  private final Closeable keeper;
  private final Platform platform;
  private final Claims.Claim claim;
  private final Registration gauges;

  /** How the offset store responds to a read. */
  private enum Probe {
    ANSWERS,
    /** A read waits for as long as Kafka is down. */
    BLOCKS,
    /** Connect closes the reader of a task that is slow to stop, whether Kafka is down or not. */
    FAILS
  }

  private SlotLease(
      ConnectorConfig config, Slot slot, String role, Closeable keeper, Platform platform) {
    this.config = config;
    this.slot = slot;
    this.role = role;
    this.keeper = keeper;
    this.platform = platform;
    // The keeper is running, so the predecessor may now stop linking.
    this.claim = slot.claims().take(role);
    this.gauges = Registration.ofSlot(config.name(), slot, platform.time());
  }

  /** Opens the slot and starts linking. Null if the slot is off. */
  public static @Nullable SlotLease take(
      ConnectorConfig config, DataNode node, String role, Platform platform) throws IOException {
    SlotSettings settings = config.slot();
    if (settings == null) {
      return null;
    }
    Slot slot = Slot.open(platform.disk(), node, settings);
    Closeable keeper;
    try {
      keeper = SharedKeeper.hold(slot, platform);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("Interrupted while filling the slot", e);
    }
    try {
      return new SlotLease(config, slot, role, keeper, platform);
    } catch (RuntimeException e) {
      keeper.close();
      throw e;
    }
  }

  /** Whether the connector has run on its slot before, and nothing in this worker fills it now. */
  public static boolean isDormant(ConnectorConfig config, DataNode node, Platform platform)
      throws IOException {
    SlotSettings settings = config.slot();
    if (settings == null) {
      return false;
    }
    List<Path> roots = settings.dirsFor(node);
    return new Claims(platform.disk(), roots.get(0)).isAnyTaken()
        && !SharedKeeper.isHeld(roots, platform);
  }

  static String taskRole(int task) {
    return "task-" + task;
  }

  public Slot slot() {
    return slot;
  }

  /** After {@code tasks.max} was lowered, the surplus tasks would wait for a successor in vain. */
  void endClaimsFrom(int tasks) throws IOException {
    Set<String> roles = new HashSet<>(Set.of(CONNECTOR_ROLE));
    IntStream.range(0, tasks).mapToObj(SlotLease::taskRole).forEach(roles::add);
    slot.claims().releaseAllBut(roles);
  }

  /** Stops linking and runs {@code afterwards}: at once if the offset store answers, else later. */
  public void end(@Nullable OffsetStorageReader store, Runnable afterwards) {
    Probe probe = store == null ? Probe.ANSWERS : probe(store);
    if (probe == Probe.ANSWERS) {
      // This tells the tasks that Connect has cancelled that there is no outage to wait out.
      if (role.equals(CONNECTOR_ROLE) && holds(claim)) {
        slot.claims().release(role);
      }
      close(afterwards);
      return;
    }
    LOG.warn(
        "The offset store does not answer, so Kafka may be down. If it is, the slot {} is kept"
            + " filled until the connector starts again, for at most {}",
        Text.quote(slot.roots().get(0)),
        Keys.SLOT_LINGER);
    long since = platform.time().monotonicMillis();
    platform.threads().repeat(config.name(), "outage", () -> linger(probe, since, afterwards));
  }

  private long linger(Probe probe, long since, Runnable afterwards) {
    long lingered = platform.time().monotonicMillis() - since;
    boolean outage =
        probe == Probe.BLOCKS
            || lingered < GRACE_MILLIS
            || holds(() -> slot.claims().isTaken(CONNECTOR_ROLE));
    if (outage && lingered < config.slotLingerMillis() && holds(claim)) {
      return CLAIM_CHECK_MILLIS;
    }
    LOG.info("No longer linking into the slot {} for {}", Text.quote(slot.roots().get(0)), role);
    close(afterwards);
    return Threads.Turn.DONE;
  }

  private static boolean holds(Claims.Claim claim) {
    try {
      return claim.isHeld();
    } catch (IOException e) {
      return true;
    }
  }

  private void close(Runnable afterwards) {
    try (gauges) {
      keeper.close();
    } catch (IOException e) {
      LOG.warn("Cannot close the slot's watcher", e);
    } finally {
      afterwards.run();
    }
  }

  /** A read goes to the end of the offsets topic, so it needs Kafka. */
  private Probe probe(OffsetStorageReader store) {
    FutureTask<Boolean> read = new FutureTask<>(() -> store.offset(Partitions.NODE) != null);
    platform.threads().once(config.name(), "probe", read);
    try {
      if (read.get(PROBE_MILLIS, TimeUnit.MILLISECONDS)) {
        KnownRegions.forgetFirstStart(slot.firstStart());
      }
      return Probe.ANSWERS;
    } catch (TimeoutException e) {
      return Probe.BLOCKS;
    } catch (ExecutionException e) {
      return Probe.FAILS;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Probe.ANSWERS;
    } finally {
      read.cancel(true);
    }
  }
}
