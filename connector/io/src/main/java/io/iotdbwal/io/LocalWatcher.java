package io.iotdbwal.io;

import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A {@link Watcher} on the platform's notifications. */
final class LocalWatcher implements Watcher {
  private final WatchService service;
  private final WatchEvent.Kind<?>[] kinds;

  LocalWatcher(boolean writes) throws IOException {
    service = FileSystems.getDefault().newWatchService();
    List<WatchEvent.Kind<Path>> wanted = new ArrayList<>();
    wanted.add(StandardWatchEventKinds.ENTRY_CREATE);
    wanted.add(StandardWatchEventKinds.ENTRY_DELETE);
    if (writes) {
      wanted.add(StandardWatchEventKinds.ENTRY_MODIFY);
    }
    kinds = wanted.toArray(new WatchEvent.Kind<?>[0]);
  }

  @Override
  public void watch(Path folder) throws IOException {
    try {
      folder.register(service, kinds);
    } catch (ClosedWatchServiceException e) {
      throw new IOException("The watcher is closed", e);
    }
  }

  @Override
  public List<Event> await(long timeoutMillis) throws InterruptedException {
    List<Event> events = new ArrayList<>();
    try {
      WatchKey key = service.poll(timeoutMillis, TimeUnit.MILLISECONDS);
      // Keys are reset only afterwards, or a busy folder would keep this loop going.
      List<WatchKey> signalled = new ArrayList<>();
      for (; key != null; key = service.poll()) {
        signalled.add(key);
      }
      for (WatchKey each : signalled) {
        for (WatchEvent<?> event : each.pollEvents()) {
          String name = event.context() instanceof Path path ? path.toString() : null;
          boolean created = event.kind().equals(StandardWatchEventKinds.ENTRY_CREATE);
          events.add(new Event((Path) each.watchable(), name, created));
        }
        each.reset();
      }
      return events;
    } catch (ClosedWatchServiceException e) {
      return events;
    }
  }

  @Override
  public void close() throws IOException {
    service.close();
  }
}
