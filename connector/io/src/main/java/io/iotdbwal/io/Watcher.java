package io.iotdbwal.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Wakes a thread when folders change. Events can be lost, so users also list at an interval. */
public interface Watcher extends Closeable {
  /** Starts watching a folder. Repeating this is harmless, and renews a recreated folder. */
  void watch(Path folder) throws IOException;

  /** Waits for changes. Returns none if the time runs out or the watcher is closed. */
  List<Event> await(long timeoutMillis) throws InterruptedException;

  /**
   * A change in a folder.
   *
   * @param name the file that changed, or null if events were lost
   * @param created whether the name has appeared, as opposed to vanished or got new content
   */
  record Event(Path folder, @Nullable String name, boolean created) {}
}
