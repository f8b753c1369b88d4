package io.iotdbwal.model;

import io.iotdbwal.connect.TaskRig.Delivery;
import java.util.List;

/**
 * What stays the same throughout a run.
 *
 * @param events whether the file system reports changes
 * @param smallSegments whether entries span several compressed segments
 */
record Setup(
    Delivery delivery,
    Keepers keepers,
    long slotMaxBytes,
    boolean events,
    int tasks,
    int batchSize,
    boolean smallSegments) {
  static final long NO_LIMIT = 1L << 30;
  static final int WHOLE_BATCHES = 2048;

  /** Who links files into the slot. */
  enum Keepers {
    SLOT_OFF,
    WORKER,
    WORKER_AND_PIN
  }

  /** A set-up with nothing unusual in it. */
  static Setup plain(Delivery delivery, Keepers keepers) {
    return new Setup(delivery, keepers, NO_LIMIT, true, 1, WHOLE_BATCHES, false);
  }

  boolean hasSlot() {
    return keepers != Keepers.SLOT_OFF;
  }

  /** The set-ups that are plainer than this in one respect. */
  List<Setup> simpler() {
    Delivery once = Delivery.EXACTLY_ONCE;
    return List.of(
            new Setup(once, keepers, slotMaxBytes, events, tasks, batchSize, smallSegments),
            new Setup(delivery, keepers, NO_LIMIT, events, tasks, batchSize, smallSegments),
            new Setup(delivery, keepers, slotMaxBytes, true, tasks, batchSize, smallSegments),
            new Setup(delivery, keepers, slotMaxBytes, events, 1, batchSize, smallSegments),
            new Setup(delivery, keepers, slotMaxBytes, events, tasks, WHOLE_BATCHES, smallSegments),
            new Setup(delivery, keepers, slotMaxBytes, events, tasks, batchSize, false))
        .stream()
        .filter(other -> !other.equals(this))
        .toList();
  }
}
