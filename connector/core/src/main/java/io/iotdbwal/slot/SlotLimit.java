package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The limit that an operator has set in the slot. It wins over every process's {@code
 * slot.max.bytes}. It is a marker, so it can be changed on a full disk.
 */
public final class SlotLimit {
  private static final String MARKER = "limit";

  private final Disk disk;
  private final Path root;

  SlotLimit(Disk disk, Path root) {
    this.disk = disk;
    this.root = root;
  }

  /** Null if none is set. Of two that were set at once, the higher evicts less. */
  public @Nullable Long get() throws IOException {
    return all().stream().max(Long::compare).orElse(null);
  }

  /** Null gives each process its configured limit again. */
  public void set(@Nullable Long bytes) throws IOException {
    // The new one comes first, since the configured limit may be lower than both.
    if (bytes != null) {
      SlotMetadata.createMarker(disk, marker(bytes));
    }
    for (Long other : all()) {
      if (!other.equals(bytes)) {
        disk.delete(marker(other));
      }
    }
  }

  private List<Long> all() throws IOException {
    return SlotMetadata.markers(SlotMetadata.list(disk, root), MARKER, 1).stream()
        .map(numbers -> numbers[0])
        .toList();
  }

  private Path marker(long bytes) {
    return root.resolve(SlotMetadata.marker(MARKER, bytes));
  }
}
