package io.iotdbwal.connect.task;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.metrics.Registration;
import io.iotdbwal.connect.offset.Partitions;
import io.iotdbwal.io.Platform;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Threads;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.slot.SharedKeeper;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotSettings;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashSet;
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
 * successor has started on some worker.
 */
public final class SlotLease {
  public static final String CONNECTOR_ROLE = "connector";

  private static final Logger LOG = LoggerFactory.getLogger(SlotLease.class);

  /** Well within the five seconds that Connect allows for stopping. */
  private static final long PROBE_MILLIS = 2000;

  private static final long CLAIM_CHECK_MILLIS = 500;

  private final Slot slot;
  private final Closeable keeper;
  private final String connector;
  private final Threads threads;
  private final Slot.Claim claim;
  private final Registration gauges;

  private SlotLease(String connector, Slot slot, String role, Closeable keeper, Platform platform)
      throws IOException {
    this.connector = connector;
    this.slot = slot;
    this.keeper = keeper;
    this.threads = platform.threads();
    // The keeper is running, so the predecessor may now stop linking.
    this.claim = slot.claim(role);
    this.gauges = Registration.ofSlot(connector, slot, platform.time());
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
      return new SlotLease(config.name(), slot, role, keeper, platform);
    } catch (IOException | RuntimeException e) {
      keeper.close();
      throw e;
    }
  }

  static String taskRole(int task) {
    return "task-" + task;
  }

  public Slot slot() {
    return slot;
  }

  /** After {@code tasks.max} was lowered, the surplus tasks would wait for a successor for ever. */
  void endClaimsFrom(int tasks) throws IOException {
    Set<String> roles = new HashSet<>(Set.of(CONNECTOR_ROLE));
    IntStream.range(0, tasks).mapToObj(SlotLease::taskRole).forEach(roles::add);
    slot.keepClaims(roles);
  }

  /**
   * Stops linking and runs {@code afterwards}: at once if the offset store answers, else when the
   * successor starts.
   */
  public void end(@Nullable OffsetStorageReader store, Runnable afterwards) {
    if (store == null || answers(store)) {
      close(afterwards);
      return;
    }
    LOG.warn(
        "Kafka does not answer, so the slot {} is kept filled until the connector starts again",
        Text.quote(slot.roots()));
    threads.repeat(connector, "outage", () -> linger(afterwards));
  }

  private long linger(Runnable afterwards) {
    if (isClaimHeld()) {
      return CLAIM_CHECK_MILLIS;
    }
    close(afterwards);
    return Threads.Turn.DONE;
  }

  private boolean isClaimHeld() {
    try {
      return claim.isHeld();
    } catch (IOException e) {
      return true;
    }
  }

  private void close(Runnable afterwards) {
    try {
      keeper.close();
    } catch (IOException e) {
      LOG.warn("Cannot close the slot's watcher", e);
    }
    gauges.close();
    afterwards.run();
  }

  /** A read goes to the end of the offsets topic, so it needs Kafka. */
  private boolean answers(OffsetStorageReader store) {
    FutureTask<?> read = new FutureTask<>(() -> store.offset(Partitions.NODE));
    threads.once(connector, "probe", read);
    try {
      read.get(PROBE_MILLIS, TimeUnit.MILLISECONDS);
      return true;
    } catch (ExecutionException | TimeoutException e) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return true;
    } finally {
      read.cancel(true);
    }
  }
}
