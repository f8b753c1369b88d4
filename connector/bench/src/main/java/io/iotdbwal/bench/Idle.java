package io.iotdbwal.bench;

import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.SandboxFiles;
import io.iotdbwal.testing.servers.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The CPU that a worker takes while nothing is written, and on Linux which threads take it. */
final class Idle {
  /** By the first 15 characters of a thread's name, which are all that the kernel keeps. */
  private static final Pattern CONNECTOR = Pattern.compile("task-thread-|iotdb-wal-");

  private static final Pattern COMPILER = Pattern.compile("C[12] Compiler");

  private Idle() {}

  private record Spent(String name, long nanos) {}

  /** Waits for the window to pass, and describes it. */
  static String measure(ConnectWorker worker, Duration window) {
    Path threads = Path.of("/proc", String.valueOf(worker.process().handle().pid()), "task");
    Map<Path, Spent> before = read(threads);
    Duration start = ConnectRun.cpu(worker);
    Wait.pause(window);
    long all = ConnectRun.cpu(worker).minus(start).toNanos();
    Map<Path, Spent> after = read(threads);
    String whole = "the whole worker takes " + percent(all, window) + " of one core";
    if (after.isEmpty()) {
      return whole;
    }
    long connector = nanos(CONNECTOR, before, after);
    long compiler = nanos(COMPILER, before, after);
    return "%s: the connector's threads %s, the JIT compiler %s, the rest of Connect %s"
        .formatted(
            whole,
            percent(connector, window),
            percent(compiler, window),
            percent(all - connector - compiler, window));
  }

  private static Map<Path, Spent> read(Path threads) {
    Map<Path, Spent> spent = new HashMap<>();
    if (Files.isDirectory(threads)) {
      for (Path thread : SandboxFiles.list(threads)) {
        try {
          String nanos = Files.readString(thread.resolve("schedstat")).split(" ", -1)[0];
          spent.put(
              thread, new Spent(Files.readString(thread.resolve("comm")), Long.parseLong(nanos)));
        } catch (IOException e) {
          spent.remove(thread); // It has ended, and counts as the rest.
        }
      }
    }
    return spent;
  }

  private static long nanos(Pattern names, Map<Path, Spent> before, Map<Path, Spent> after) {
    long nanos = 0;
    for (Map.Entry<Path, Spent> thread : after.entrySet()) {
      if (names.matcher(thread.getValue().name()).lookingAt()) {
        Spent earlier = before.get(thread.getKey());
        nanos += thread.getValue().nanos() - (earlier == null ? 0 : earlier.nanos());
      }
    }
    return nanos;
  }

  private static String percent(long nanos, Duration window) {
    return String.format(Locale.ROOT, "%.2f%%", 100.0 * nanos / window.toNanos());
  }
}
