package io.iotdbwal.slot;

import io.iotdbwal.io.Platform;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The one keeper of a slot in this JVM, which runs while the connector or any task holds it. */
public final class SharedKeeper {
  /** Static, since Connect gives a connector and its tasks no other way to share an object. */
  private static final Map<Key, SharedKeeper> KEEPERS = new HashMap<>();

  private record Key(Platform platform, List<Path> roots) {}

  private final Key key;
  private final KeeperTrouble trouble = new KeeperTrouble();

  /** Guarded by {@link #KEEPERS}, which is never held while a keeper starts or stops. */
  private int holders;

  private @Nullable SlotKeeper running;

  private SharedKeeper(Key key) {
    this.key = key;
  }

  /**
   * Keeps the slot until the result is closed. Each holder replaces the running keeper, so that its
   * settings apply and every file is linked when this returns.
   */
  public static Closeable hold(Slot slot, Platform platform)
      throws IOException, InterruptedException {
    SharedKeeper shared;
    synchronized (KEEPERS) {
      shared = KEEPERS.computeIfAbsent(new Key(platform, slot.roots()), SharedKeeper::new);
      shared.holders++;
    }
    try {
      shared.keep(slot);
    } catch (IOException | InterruptedException | RuntimeException e) {
      shared.leave();
      throw e;
    }
    AtomicBoolean held = new AtomicBoolean(true);
    return () -> {
      if (held.getAndSet(false)) {
        shared.leave();
      }
    };
  }

  /** Whether anything in this JVM holds the slot that has these folders. */
  public static boolean isHeld(List<Path> roots, Platform platform) {
    synchronized (KEEPERS) {
      return KEEPERS.containsKey(new Key(platform, roots));
    }
  }

  private synchronized void keep(Slot slot) throws IOException, InterruptedException {
    SlotKeeper previous = running;
    slot.shareTrouble(trouble);
    // The new keeper starts first, so that no file goes unseen.
    running = SlotKeeper.start(slot, key.platform(), Keeper.Kind.WORKER);
    if (previous != null) {
      previous.close();
    }
  }

  private void leave() throws IOException {
    synchronized (KEEPERS) {
      if (--holders > 0) {
        return;
      }
      KEEPERS.remove(key);
    }
    synchronized (this) {
      if (running != null) {
        running.close();
      }
    }
  }
}
