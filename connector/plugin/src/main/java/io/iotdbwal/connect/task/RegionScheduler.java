package io.iotdbwal.connect.task;

import io.iotdbwal.io.Text;
import io.iotdbwal.io.Watcher;
import io.iotdbwal.node.Region;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides which region is read when. Waits on file events, and lists as a backstop. */
final class RegionScheduler {
  private static final Logger LOG = LoggerFactory.getLogger(RegionScheduler.class);

  /** Connect can pause or stop a task only between polls. */
  static final long MAX_WAIT_MILLIS = 200;

  private final TaskContext context;
  private final Regions regions;
  private final Watcher watcher;
  private final SlotReclaimer reclaimer;
  private final DeferredFailure failure;
  private final Consumer<Batch> nodeRecords;

  /** Regions that may have records, in the order of their turns. */
  private final Set<RegionPublisher> due = new LinkedHashSet<>();

  private final Set<Region> named = new HashSet<>();
  private long listAt;
  private long sweepAt;

  /** No region is due before this, unless a file event says so. */
  private long idleUntil = Long.MIN_VALUE;

  RegionScheduler(
      TaskContext context,
      Regions regions,
      Watcher watcher,
      SlotReclaimer reclaimer,
      DeferredFailure failure,
      Consumer<Batch> nodeRecords) {
    this.context = context;
    this.regions = regions;
    this.watcher = watcher;
    this.reclaimer = reclaimer;
    this.failure = failure;
    this.nodeRecords = nodeRecords;
    this.listAt = now();
    this.sweepAt = listAt;
  }

  /** The next records, after a short wait if there are none. */
  Batch poll(@Nullable JsonBatch json) throws InterruptedException {
    Batch batch = new Batch(context.config().maxBatchSize(), json);
    long started = now();
    long wait = 0;
    while (true) {
      notice(watcher.await(wait));
      long next = schedule();
      nodeRecords.accept(batch);
      next = Math.min(next, takeTurns(batch));
      long left = MAX_WAIT_MILLIS - (now() - started);
      if (!batch.records().isEmpty() || batch.isFull() || failure.isSaved() || left <= 0) {
        return batch;
      }
      wait = due.isEmpty() ? Math.max(1, Math.min(left, next - now())) : 0;
    }
  }

  /** One heartbeat of any region. Nothing is read for it. */
  Batch heartbeat(@Nullable JsonBatch json) {
    Batch batch = new Batch(1, json);
    regions.all().stream().findAny().ifPresent(publisher -> publisher.heartbeat(batch));
    idleUntil = Long.MIN_VALUE;
    return batch;
  }

  private void notice(List<Watcher.Event> events) {
    for (Watcher.Event event : events) {
      RegionPublisher publisher = regions.in(event.folder());
      String name = event.name();
      if (publisher != null) {
        due.add(publisher);
      } else if (context.node().walDirs().contains(event.folder())) {
        listAt = now();
        Optional.ofNullable(name == null ? null : Region.parse(name)).ifPresent(named::add);
      }
    }
  }

  /** Queues the regions that are due, and returns when the next one is. */
  private long schedule() {
    long now = now();
    if (regions.followOwners()) {
      due.retainAll(new HashSet<>(regions.all()));
      listAt = now;
    }
    if (now < Math.min(idleUntil, listAt) && !reclaimer.hasFinished()) {
      return Math.min(idleUntil, listAt);
    }
    if (now >= listAt) {
      listAt = now + context.config().pollMillis();
      discover();
      for (RegionPublisher publisher : regions.all()) {
        // With no slot, only a recent listing shows that a removed region had no unread file.
        if (context.slot() == null || !regions.isQuiet(publisher.region())) {
          due.add(publisher);
        }
      }
    }
    boolean sweep = now >= sweepAt;
    sweepAt = sweep ? now + MAX_WAIT_MILLIS : sweepAt;
    long next = listAt;
    for (RegionPublisher publisher : regions.all()) {
      publisher.source().checkWhileIdle();
      // A region with no folder gets no event when the keeper marks its removal.
      boolean ending = !publisher.isRemoved() && !regions.hasFolder(publisher.region());
      long at = ending ? Math.min(publisher.dueAt(), sweep ? now : sweepAt) : publisher.dueAt();
      if (at <= now) {
        due.add(publisher);
      } else if (sweep && reclaimer.takeFinished(publisher)) {
        retire(publisher);
      } else {
        next = Math.min(next, at);
      }
    }
    idleUntil = next;
    return next;
  }

  private void discover() {
    try {
      regions.discover(named);
      named.clear();
      regions.takeRequests();
    } catch (IOException e) {
      LOG.warn("Cannot list the WAL folders, retrying: {}", Text.quote(Text.describe(e)));
    } catch (RuntimeException e) {
      failure.save(new ConnectException(e.getMessage(), e));
    }
  }

  private void retire(RegionPublisher publisher) {
    due.remove(publisher);
    regions.retire(publisher);
  }

  /** Gives each queued region one turn, and returns when the first of them is due again. */
  private long takeTurns(Batch batch) {
    long next = Long.MAX_VALUE;
    for (int turns = due.size(); turns > 0 && !batch.isFull(); turns--) {
      idleUntil = Long.MIN_VALUE;
      RegionPublisher publisher = due.iterator().next();
      boolean more = fill(publisher, batch);
      if (more && publisher.isLoaded()) {
        break; // It stays first, so that only one region at a time holds a whole segment.
      }
      publisher.endTurn();
      due.remove(publisher);
      if (more) {
        due.add(publisher);
      }
      next = Math.min(next, publisher.dueAt());
    }
    return next;
  }

  private boolean fill(RegionPublisher publisher, Batch batch) {
    try {
      return publisher.fill(batch, due.size() > 1);
    } catch (RuntimeException e) {
      String message = "Region " + publisher.region() + " cannot continue. " + e.getMessage();
      failure.save(new ConnectException(message, e));
      return false;
    }
  }

  private long now() {
    return context.time().monotonicMillis();
  }
}
