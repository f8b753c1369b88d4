package io.iotdbwal.cli;

import io.iotdbwal.io.Text;
import io.iotdbwal.io.Threads;
import io.iotdbwal.io.Time;
import io.iotdbwal.slot.Slot;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Warns while no worker has claimed pin's slot, which may then be one that nobody will read. */
final class ClaimWatch implements Threads.Turn {
  private static final Logger LOG = LoggerFactory.getLogger(ClaimWatch.class);
  private static final long CHECK_MILLIS = 2000;
  private static final long REPEAT_MILLIS = 300_000;

  private final Slot slot;
  private final String connector;
  private final Time time;
  private boolean warned;
  private long warnedAt;

  ClaimWatch(Slot slot, String connector, Time time) {
    this.slot = slot;
    this.connector = connector;
    this.time = time;
  }

  @Override
  public long take() {
    try {
      report(slot.claims().isAnyTaken());
    } catch (IOException e) {
      // The keeper reports a slot that cannot be read.
      LOG.debug("Cannot look for claims: {}", Text.quote(Text.describe(e)));
    }
    return CHECK_MILLIS;
  }

  private void report(boolean claimed) {
    long now = time.monotonicMillis();
    if (claimed && warned) {
      LOG.info("A worker has claimed the slot {}", Text.quote(slot.roots()));
    } else if (!claimed && (!warned || now - warnedAt >= REPEAT_MILLIS)) {
      LOG.warn(
          "No worker has claimed the slot {} for connector {} yet. If the connector is running, it"
              + " has another name or slot.dir, and pin protects nothing",
          Text.quote(slot.roots()),
          Text.quote(connector));
      warnedAt = now;
    }
    warned = !claimed;
  }
}
