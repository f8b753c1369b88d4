package io.iotdbwal.resync;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.slot.Slot;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the slot's {@link ExpiryBounds} up to date. All tasks share the file. Each merges it with
 * what it has seen at every reading, which restores what another has overwritten.
 */
final class ExpiryKeeper {
  private static final Logger LOG = LoggerFactory.getLogger(ExpiryKeeper.class);

  private final Disk disk;
  private final @Nullable Path slot;
  private ExpiryBounds bounds = ExpiryBounds.NONE;
  private boolean complete;
  private boolean failing;

  ExpiryKeeper(Disk disk, @Nullable Slot slot) {
    this.disk = disk;
    this.slot = slot == null ? null : slot.roots().get(0);
  }

  /** Null until the slot's file was read. */
  @Nullable ExpiryBounds bounds() {
    return complete ? bounds : null;
  }

  void note(Catalog reading) {
    bounds = bounds.after(reading);
    if (slot == null) {
      return;
    }
    try {
      ExpiryBounds stored = ExpiryBounds.read(disk, slot);
      bounds = bounds.max(stored.after(reading));
      complete = true;
      if (!bounds.equals(stored)) {
        bounds.write(disk, slot);
      }
      failing = false;
    } catch (IOException e) {
      if (!failing) {
        LOG.warn(
            "Cannot keep IoTDB's TTLs in {}, retrying: {}. {}",
            Text.quote(ExpiryBounds.file(slot)),
            Text.quote(Text.describe(e)),
            complete
                ? "A restart meanwhile forgets the latest of them"
                : "Meanwhile, snapshot.clear.mode=safe sends only proven deletes. Deleting the file"
                    + " forgets what earlier TTLs have expired");
      }
      failing = true;
    }
  }
}
