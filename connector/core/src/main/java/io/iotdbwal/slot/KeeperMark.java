package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Time;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The marker by which a keeper shows other processes that it is running. */
final class KeeperMark {
  private static final Logger LOG = LoggerFactory.getLogger(KeeperMark.class);
  private static final long RENEW_MILLIS = Keeper.ALIVE_MILLIS / 3;

  private final Slot slot;
  private final Disk disk;
  private final Time time;
  private final Keeper.Kind kind;

  /** Containers that share a slot can have the same process id. */
  private final long id = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE);

  private @Nullable Path current;
  private long dueAt = Long.MIN_VALUE;
  private boolean removed;

  KeeperMark(Slot slot, Disk disk, Time time, Keeper.Kind kind) {
    this.slot = slot;
    this.disk = disk;
    this.time = time;
    this.kind = kind;
  }

  /** The keepers that have renewed their mark lately. */
  static List<Keeper> running(Disk disk, Path root, long now) throws IOException {
    List<Keeper> keepers = new ArrayList<>(read(disk, root).values());
    keepers.removeIf(keeper -> isStale(keeper, now));
    keepers.sort(Comparator.comparing(Keeper::kind).thenComparing(Keeper::pid));
    return keepers;
  }

  /** A failure is tried again when the mark is next due. It never creates a deleted slot. */
  synchronized void renewIfDue() {
    if (removed || time.monotonicMillis() < dueAt) {
      return;
    }
    dueAt = time.monotonicMillis() + RENEW_MILLIS;
    Path root = slot.roots().get(0);
    long now = time.wallMillis();
    long pid = ProcessHandle.current().pid();
    Path next =
        root.resolve(
            SlotMetadata.marker(
                Text.label(kind), id, pid, now, slot.settings().maxBytes(), slot.linkFailures()));
    try {
      if (current != null && disk.stat(current) != null) {
        disk.rename(current, next);
        current = next;
        return;
      }
      SlotMetadata.createMarker(disk, next);
      current = next;
      for (Map.Entry<Path, Keeper> other : read(disk, root).entrySet()) {
        if (isStale(other.getValue(), now)) {
          disk.delete(other.getKey());
        }
      }
    } catch (IOException e) {
      LOG.debug("Cannot mark the slot as kept", e);
    }
  }

  synchronized void remove() {
    removed = true;
    try {
      if (current != null) {
        disk.delete(current);
      }
    } catch (IOException e) {
      LOG.debug("The keeper's mark stays until it is stale", e);
    }
  }

  /** Also true after the clock was set back. */
  private static boolean isStale(Keeper keeper, long now) {
    return Math.abs(now - keeper.seenAt()) > Keeper.ALIVE_MILLIS;
  }

  private static Map<Path, Keeper> read(Disk disk, Path root) throws IOException {
    List<String> names = SlotMetadata.list(disk, root);
    Map<Path, Keeper> keepers = new HashMap<>();
    for (Keeper.Kind kind : Keeper.Kind.values()) {
      for (long[] numbers : SlotMetadata.markers(names, Text.label(kind), 5)) {
        keepers.put(
            root.resolve(SlotMetadata.marker(Text.label(kind), numbers)),
            new Keeper(kind, numbers[1], numbers[2], numbers[3], numbers[4]));
      }
    }
    return keepers;
  }
}
