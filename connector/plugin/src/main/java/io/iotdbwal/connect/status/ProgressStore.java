package io.iotdbwal.connect.status;

import io.iotdbwal.io.Disk;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotLayout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One file for each task, with its regions' progress. Only {@code status} reads them. */
public final class ProgressStore {
  private final Disk disk;
  private final Path folder;

  /** {@code regions} are by their folder's name. */
  private record Stored(int version, long writtenAt, Map<String, RegionProgress> regions) {
    Stored {
      regions = Map.copyOf(regions);
    }
  }

  public ProgressStore(Disk disk, Slot slot) {
    this.disk = disk;
    this.folder = slot.roots().get(0).resolve(SlotLayout.PROGRESS);
  }

  /** By the name of the region's folder. Of a region that has changed tasks, the latest. */
  public Map<String, RegionProgress> read() throws IOException {
    List<Stored> tasks = new ArrayList<>();
    for (String name : StatusFiles.list(disk, folder, StatusFiles.SUFFIX)) {
      Stored task = StatusFiles.read(disk, folder.resolve(name + StatusFiles.SUFFIX), Stored.class);
      if (task != null) {
        tasks.add(task);
      }
    }
    tasks.sort(Comparator.comparingLong(Stored::writtenAt));
    Map<String, RegionProgress> regions = new HashMap<>();
    tasks.forEach(task -> regions.putAll(task.regions()));
    return regions;
  }

  /** Does not wait for the disk, and does not create a slot that was deleted. */
  public void write(String task, Map<String, RegionProgress> regions, long now) throws IOException {
    if (disk.stat(folder.resolveSibling(SlotLayout.DESCRIPTOR)) != null) {
      Path draft = folder.resolve(task + ".tmp");
      disk.createFolders(folder);
      disk.delete(draft);
      disk.create(draft, StatusFiles.encode(new Stored(StatusFiles.VERSION, now, regions)));
      disk.rename(draft, folder.resolve(task + StatusFiles.SUFFIX));
    }
  }
}
