package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.replay.Epoch;
import io.iotdbwal.replay.EpochStore;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The markers that keep a region from using an epoch or a generation number twice. */
record RegionHistory(Disk disk, Path dir) implements EpochStore {
  private static final String EPOCH = "epoch";
  private static final String GENERATION = "generation";

  @Override
  public List<Epoch> read() throws IOException {
    return SlotMetadata.markers(SlotMetadata.list(disk, dir), EPOCH, 6).stream()
        .map(each -> new Epoch(each[0], each[1], each[2], each[3], each[4], each[5]))
        .toList();
  }

  @Override
  public void write(@Nullable Epoch before, Epoch now) throws IOException {
    if (before != null) {
      try {
        disk.rename(marker(before), marker(now));
        return;
      } catch (NoSuchFileException e) {
        // The slot was deleted, or a task that Connect has given up on still writes here.
      }
    }
    disk.createFolders(dir);
    if (now.number() == 0) {
      SlotMetadata.createMarker(disk, marker(now));
    } else {
      disk.writeDurably(marker(now), new byte[0]);
    }
  }

  /** Deletes the epochs below this one, but never the highest. */
  void forgetEpochsBelow(long number) throws IOException {
    List<Epoch> epochs = read();
    long highest = epochs.stream().mapToLong(Epoch::number).max().orElse(0);
    for (Epoch epoch : epochs) {
      if (epoch.number() < Math.min(number, highest)) {
        disk.delete(marker(epoch));
      }
    }
  }

  /** The number for the region's next generation, if the slot has none of it. */
  long nextGeneration() throws IOException {
    return generationMarkers().stream().mapToLong(each -> each[0]).max().orElse(0);
  }

  /** Notes that a generation is about to be deleted. */
  void retire(long generation) throws IOException {
    disk.createFolders(dir);
    SlotMetadata.createMarker(disk, dir.resolve(SlotMetadata.marker(GENERATION, generation + 1)));
    for (long[] earlier : generationMarkers()) {
      if (earlier[0] <= generation) {
        disk.delete(dir.resolve(SlotMetadata.marker(GENERATION, earlier)));
      }
    }
  }

  private List<long[]> generationMarkers() throws IOException {
    return SlotMetadata.markers(SlotMetadata.list(disk, dir), GENERATION, 1);
  }

  private Path marker(Epoch epoch) {
    return dir.resolve(
        SlotMetadata.marker(
            EPOCH,
            epoch.number(),
            epoch.generation(),
            epoch.firstFile(),
            epoch.firstEntry(),
            epoch.sentFile(),
            epoch.sentEntries()));
  }
}
