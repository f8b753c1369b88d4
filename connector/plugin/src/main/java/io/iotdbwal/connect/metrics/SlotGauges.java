package io.iotdbwal.connect.metrics;

import io.iotdbwal.io.Time;
import io.iotdbwal.slot.Keeper;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotUsage;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Measures when it is read, so it is true whatever else is stuck. */
final class SlotGauges implements SlotGaugesMBean {
  /** One scrape reads every attribute. */
  private static final long FRESH_MILLIS = 250;

  private final Slot slot;
  private final Time time;
  private @Nullable SlotUsage usage;
  private long measuredAt;

  SlotGauges(Slot slot, Time time) {
    this.slot = slot;
    this.time = time;
  }

  @Override
  public long getBytes() throws IOException {
    return usage().bytes();
  }

  @Override
  public long getFiles() throws IOException {
    return usage().files();
  }

  @Override
  public long getHeadroomBytes() throws IOException {
    return usage().headroom();
  }

  @Override
  public long getLimitBytes() throws IOException {
    return usage().limit();
  }

  @Override
  public long getEvictedFiles() throws IOException {
    return usage().evicted();
  }

  @Override
  public long getPins() throws IOException {
    return slot.keepers(time.wallMillis()).stream()
        .filter(keeper -> keeper.kind() == Keeper.Kind.PIN)
        .count();
  }

  @Override
  public long getLinkFailures() {
    return slot.linkFailures();
  }

  private synchronized SlotUsage usage() throws IOException {
    if (usage == null || time.monotonicMillis() - measuredAt >= FRESH_MILLIS) {
      usage = slot.usage(time.wallMillis());
      measuredAt = time.monotonicMillis();
    }
    return usage;
  }
}
