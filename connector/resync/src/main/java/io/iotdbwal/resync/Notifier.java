package io.iotdbwal.resync;

import io.iotdbwal.io.Text;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Notification;
import io.iotdbwal.source.Notification.Cause;
import io.iotdbwal.source.Notification.Clear;
import io.iotdbwal.source.SourceEvent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a region's notifications. It keeps the final ones until every channel has them. */
final class Notifier {
  private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);

  private final RegionContext region;
  private final Runnable changed;
  private final List<Notification> outbox;
  private final Queue<Notification> unsent;
  private final Queue<Notification> delivered = new ConcurrentLinkedQueue<>();

  Notifier(RegionContext region, List<Notification> outbox, Runnable changed) {
    this.region = region;
    this.changed = changed;
    this.outbox = new ArrayList<>(outbox);
    this.unsent = new ArrayDeque<>(outbox);
  }

  void started(Job job, Progress progress) {
    unsent.add(of(job, Notification.Type.STARTED, progress, expected(job, progress), ""));
  }

  void progressed(Job job, Progress progress) {
    unsent.add(of(job, Notification.Type.IN_PROGRESS, progress, expected(job, progress), ""));
  }

  void waiting(Job job, Progress progress, String reason) {
    warn(
        of(
            job,
            Notification.Type.IN_PROGRESS,
            progress,
            expected(job, progress),
            "The resync waits: " + reason));
  }

  void stopped(Job job, Progress progress, String cause) {
    String message = "The resync is blocked: " + cause;
    warn(of(job, Notification.Type.ABORTED, progress, expected(job, progress), message));
  }

  void abandoned(Job job, String cause) {
    String message = "The resync is given up: " + cause;
    warn(
        of(job, Notification.Type.ABORTED, job.progress(), expected(job, job.progress()), message));
  }

  /** Reports a resync that the settings leave out. */
  void skipped(Job job, String problem) {
    String obstacle = region.settings().whyNoResync();
    if (obstacle == null && job.purpose().causes().contains(Cause.UNLOGGED_DELETE)) {
      obstacle = region.settings().whyNoClear();
    }
    String remedy =
        obstacle == null
            ? "iotdb-wal resync repairs that, as snapshot.mode=when_needed does by itself"
            : "No resync can repair that, since " + obstacle;
    Notification skipped =
        of(job, Notification.Type.SKIPPED, job.progress(), Clear.NONE, problem + ". " + remedy);
    if (job.purpose().causes().contains(Cause.UNPROVEN_FILES)) {
      unsent.add(skipped); // Replay has warned of them.
    } else {
      warn(skipped);
    }
    outbox.add(skipped);
    changed.run();
  }

  /** {@code whole} is false if deletes may still be missing downstream. */
  void completed(Job job, boolean whole) {
    Progress progress = job.progress();
    Clear clear = job.scope().ranges().isEmpty() ? Clear.NONE : progress.clear();
    Notification done =
        new Notification(
            job.id(),
            Notification.Type.COMPLETED,
            job.reason(),
            job.purpose().causes(),
            job.scope().span(),
            progress.rows(),
            clear,
            whole ? job.gaps() : List.of(),
            whole ? List.of() : job.gaps(),
            whole ? "" : whatIsMissing(clear),
            region.task().wallMillis());
    if (whole || job.gaps().isEmpty()) {
      unsent.add(done);
    } else {
      warn(done);
    }
    outbox.add(done);
    changed.run();
  }

  boolean hasUnsent() {
    return !unsent.isEmpty();
  }

  SourceEvent.@Nullable Notice next(Checkpoint at) {
    Notification next = unsent.poll();
    return next == null ? null : new SourceEvent.Notice(next, () -> delivered.add(next), at);
  }

  void collectDeliveries() {
    for (Notification each = delivered.poll(); each != null; each = delivered.poll()) {
      if (outbox.remove(each)) {
        changed.run();
      }
    }
  }

  List<Notification> outbox() {
    return outbox;
  }

  /** The clear that a job will have had, unless a later range gets less. */
  private Clear expected(Job job, Progress progress) {
    return Collections.min(List.of(job.clear(region), progress.clear()));
  }

  private String whatIsMissing(Clear clear) {
    return switch (clear) {
      case NONE ->
          "No delete was sent, since %s. Lost deletes may remain downstream"
              .formatted(
                  Objects.requireNonNullElse(
                      region.settings().whyNoClear(), "of earlier settings"));
      case PROVEN_DELETES ->
          (region.task().readings == null
                  ? "Only"
                  : "Where a TTL can have expired rows, or IoTDB did not say in time whether one can, only")
              + " the deletes that IoTDB's deletion files prove were sent, so other deletes may be"
              + " lost. iotdb-wal resync --clear clears the whole range";
      case KNOWN_DEVICES ->
          "Under a device filter, only the devices that IoTDB still has were cleared, so the"
              + " delete of a whole device may be lost";
      case WHOLE_RANGE -> "";
    };
  }

  private Notification warn(Notification notification) {
    LOG.warn(
        "Region {}, {} resync {}: {}",
        region.region(),
        Text.label(notification.reason()),
        notification.id(),
        notification.message());
    unsent.add(notification);
    return notification;
  }

  private Notification of(
      Job job, Notification.Type type, Progress progress, Clear clear, String message) {
    return new Notification(
        job.id(),
        type,
        job.reason(),
        job.purpose().causes(),
        job.scope().span(),
        progress.rows(),
        clear,
        List.of(),
        List.of(),
        message,
        region.task().wallMillis());
  }
}
