package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Time;
import io.iotdbwal.io.Watcher;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a slot filled and within its limits until it is closed. Linking has a thread to itself,
 * since letting files go waits for the disk.
 */
public final class SlotKeeper implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(SlotKeeper.class);
  private static final long ENFORCE_PAUSE_MILLIS = 200;
  private static final int IDLE_FACTOR = 12;
  private static final long JOIN_MILLIS = 2_000;

  private final Slot slot;
  private final Disk disk;
  private final Watcher watcher;
  private final Semaphore changes = new Semaphore(1);
  private final CountDownLatch closed = new CountDownLatch(1);
  private final List<Thread> threads = new ArrayList<>();

  private SlotKeeper(Slot slot, Disk disk, Watcher watcher) {
    this.slot = slot;
    this.disk = disk;
    this.watcher = watcher;
  }

  /** Returns once every file that IoTDB has now is linked. */
  public static SlotKeeper start(Slot slot, Disk disk, Time time)
      throws IOException, InterruptedException {
    SlotKeeper keeper = new SlotKeeper(slot, disk, disk.watcher(false));
    LinkLoop links = new LinkLoop(slot, disk, time, keeper.watcher);
    try {
      links.start();
    } catch (IOException | InterruptedException | RuntimeException e) {
      keeper.close();
      throw e;
    }
    keeper.run("link", () -> keeper.link(links));
    keeper.run("limit", keeper::enforce);
    return keeper;
  }

  @Override
  public void close() throws IOException {
    closed.countDown();
    changes.release();
    watcher.close();
    try {
      for (Thread thread : threads) {
        thread.join(JOIN_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private interface Loop {
    void run() throws InterruptedException;
  }

  private void run(String job, Loop loop) {
    Thread thread = new Thread(() -> persist(loop), "iotdb-wal-slot-" + job);
    thread.setDaemon(true);
    threads.add(thread);
    thread.start();
  }

  /** A dead keeper would lose files or fill the disk, so no failure ends it. */
  private void persist(Loop loop) {
    try {
      while (isOpen()) {
        try {
          loop.run();
        } catch (RuntimeException | OutOfMemoryError e) {
          LOG.error("The slot's keeper failed, and starts again", e);
          pause(1_000);
        }
      }
    } catch (InterruptedException e) {
      LOG.warn("The slot's keeper was interrupted, and stops");
    }
  }

  private void link(LinkLoop links) throws InterruptedException {
    while (isOpen()) {
      if (links.turn(this::isOpen)) {
        changes.release();
      }
    }
  }

  private void enforce() throws InterruptedException {
    // Other programs use up free space, and events can be lost, so this also runs unprompted.
    long unprompted = slot.settings().listMillis();
    while (isOpen()) {
      boolean prompted = changes.tryAcquire(unprompted, TimeUnit.MILLISECONDS);
      changes.drainPermits();
      if (!isOpen()) {
        return;
      }
      try {
        Inventory inventory = Inventory.take(slot, disk);
        boolean idle = !prompted && inventory.usage().bytes() == 0;
        unprompted = slot.settings().listMillis() * (idle ? IDLE_FACTOR : 1);
        inventory.enforce();
      } catch (IOException e) {
        LOG.warn("Cannot hold the slot to its limits, retrying: {}", Text.quote(Text.describe(e)));
      }
      pause(ENFORCE_PAUSE_MILLIS);
    }
  }

  private boolean pause(long millis) throws InterruptedException {
    return closed.await(millis, TimeUnit.MILLISECONDS);
  }

  private boolean isOpen() {
    return closed.getCount() > 0;
  }
}
