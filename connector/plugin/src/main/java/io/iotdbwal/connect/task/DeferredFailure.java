package io.iotdbwal.connect.task;

import io.iotdbwal.io.Text;
import io.iotdbwal.source.Gap;
import io.iotdbwal.source.RegionIdentity;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * Delays a task's failure until the healthy records are returned and the gap events are in Kafka.
 */
final class DeferredFailure {
  private final Set<SourceRecord> unacknowledged =
      Collections.newSetFromMap(new IdentityHashMap<>());
  private volatile @Nullable ConnectException error;

  boolean isSaved() {
    return error != null;
  }

  synchronized void save(ConnectException failure) {
    ConnectException first = error;
    if (first == null) {
      error = failure;
    } else {
      first.addSuppressed(failure);
    }
  }

  /** Fails the task at a gap, once its event is acknowledged. */
  synchronized void saveGap(RegionIdentity identity, Gap gap, SourceRecord event) {
    unacknowledged.add(event);
    save(
        new ConnectException(
            ("WAL gap in region %s (%s), and gap.policy is fail. The event %s is on topic %s."
                    + " Restart the task to continue after the gap")
                .formatted(
                    identity.region(),
                    gap.files().stream()
                        .map(file -> file.cause().label())
                        .distinct()
                        .collect(Collectors.joining(", ")),
                    Text.quote(gap.id(identity)),
                    event.topic())));
  }

  /** Called for every record, on the producer's thread. */
  void acknowledged(SourceRecord record) {
    if (error != null) {
      synchronized (this) {
        unacknowledged.remove(record);
        notifyAll();
      }
    }
  }

  /** Throws the saved error, unless a gap event is still on its way after this long. */
  synchronized void raise(long waitMillis) throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(waitMillis);
    while (!unacknowledged.isEmpty() && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    ConnectException saved = error;
    if (saved != null && unacknowledged.isEmpty()) {
      throw saved;
    }
  }
}
