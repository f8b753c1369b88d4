package io.iotdbwal.testing;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Watcher;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Watchers that report only what the test tells them, and never block. With nothing to report, the
 * polling thread's watcher moves the clock instead of waiting, and the slot's returns at once.
 */
public final class ManualWatchers implements FaultyDisk.Watchers {
  /** This many polls in a row that do not wait mean that the task burns a core. */
  private static final int SPIN = 10_000;

  private final ManualTime time;
  private final Disk disk;
  private final List<Manual> open = new CopyOnWriteArrayList<>();

  public ManualWatchers(ManualTime time) {
    this(time, Disk.LOCAL);
  }

  /** Only folders that exist on this disk can be watched. */
  public ManualWatchers(ManualTime time, Disk disk) {
    this.disk = disk;
    this.time = time;
  }

  @Override
  public Watcher open(boolean writes) {
    Manual watcher = new Manual(writes);
    open.add(watcher);
    return watcher;
  }

  /** Reports a new file or folder to the watchers of its parent. */
  public void created(Path path) {
    open.forEach(watcher -> watcher.report(path, true));
  }

  /** Reports new content to those watchers of the file's folder that asked for writes. */
  public void written(Path file) {
    open.stream().filter(watcher -> watcher.writes).forEach(watcher -> watcher.report(file, false));
  }

  /** Reports that a file or folder is gone. A folder is no longer watched, even if it returns. */
  public void deleted(Path path) {
    for (Manual watcher : open) {
      watcher.report(path, false);
      watcher.unwatch(path);
    }
  }

  /** Drops the events not yet taken, and tells each watcher so, as a full event queue does. */
  public void overflow() {
    open.forEach(Manual::overflow);
  }

  /** How many watchers have not been closed. */
  public int openWatchers() {
    return open.size();
  }

  private final class Manual implements Watcher {
    private final boolean writes;
    private final Set<Path> folders = new LinkedHashSet<>();
    private final List<Event> events = new ArrayList<>();
    private int withoutWait;

    Manual(boolean writes) {
      this.writes = writes;
    }

    synchronized void report(Path path, boolean created) {
      if (folders.contains(path.getParent())) {
        events.add(new Event(path.getParent(), path.getFileName().toString(), created));
      }
    }

    synchronized void unwatch(Path folder) {
      folders.remove(folder);
    }

    synchronized void overflow() {
      List<Path> affected = events.stream().map(Event::folder).distinct().toList();
      events.clear();
      affected.forEach(folder -> events.add(new Event(folder, null, false)));
    }

    @Override
    public synchronized void watch(Path folder) throws IOException {
      if (disk.stat(folder) == null) {
        throw new NoSuchFileException(folder.toString());
      }
      folders.add(folder);
    }

    @Override
    public synchronized List<Event> await(long timeoutMillis) {
      List<Event> taken = List.copyOf(events);
      events.clear();
      if (writes && taken.isEmpty()) {
        withoutWait = timeoutMillis == 0 ? withoutWait + 1 : 0;
        if (withoutWait > SPIN) {
          throw new AssertionError("The polling thread spins");
        }
        time.advance(timeoutMillis);
      }
      return taken;
    }

    @Override
    public void close() {
      open.remove(this);
    }
  }
}
