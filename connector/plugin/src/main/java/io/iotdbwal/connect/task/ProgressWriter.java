package io.iotdbwal.connect.task;

import io.iotdbwal.connect.status.ProgressStore;
import io.iotdbwal.connect.status.RegionProgress;
import io.iotdbwal.io.Threads;
import io.iotdbwal.io.Time;
import io.iotdbwal.slot.Slot;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notes a task's progress in the slot, on a thread that never waits for Kafka. */
final class ProgressWriter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ProgressWriter.class);
  private static final long PERIOD_MILLIS = 1000;

  private final ProgressStore store;
  private final String task;
  private final Collection<RegionPublisher> regions;
  private final Time time;
  private final Threads.Loop loop;
  private Map<String, RegionProgress> written = Map.of();

  /** {@code regions} is a live view. */
  ProgressWriter(
      TaskContext context,
      Slot slot,
      int task,
      Collection<RegionPublisher> regions,
      Threads threads) {
    this.store = new ProgressStore(context.disk(), slot);
    this.task = SlotLease.taskRole(task);
    this.regions = regions;
    this.time = context.time();
    this.loop = threads.repeat(context.config().name(), "progress", this::write);
  }

  @Override
  public void close() {
    loop.stop();
    write();
  }

  private synchronized long write() {
    Map<String, RegionProgress> now = new HashMap<>();
    regions.forEach(each -> now.put(each.region().folder(), each.gauges().progress()));
    try {
      if (!now.equals(written)) {
        store.write(task, now, time.wallMillis());
        written = now;
      }
    } catch (IOException e) {
      LOG.debug("Cannot note the task's progress, so status shows an earlier one", e);
    }
    return PERIOD_MILLIS;
  }
}
