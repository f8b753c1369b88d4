package io.iotdbwal.replay;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.source.Checkpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads a region straight from IoTDB's folder, which keeps nothing for us. */
public final class FolderStore implements WalStore {
  /** Longer than the longest pause of an idle reader with default settings. */
  private static final long RECENT_MILLIS = 10_000;

  private final DataNode node;
  private final Region region;
  private final Disk disk;
  private final Time time;

  private @Nullable Long seenAt;
  private long lastVersion = -1;
  private Listing.@Nullable Removal end;

  public FolderStore(DataNode node, Region region, Disk disk, Time time) {
    this.node = node;
    this.region = region;
    this.disk = disk;
    this.time = time;
  }

  @Override
  public synchronized Listing list(long generation) throws IOException {
    NavigableMap<Long, WalFile> files = new TreeMap<>();
    DataNode.Folder folder = node.list(disk, region);
    if (folder != null) {
      for (WalFileName name : folder.files().values()) {
        Path path = folder.path().resolve(name.toString());
        files.put(name.version(), new WalFile(name, path, path));
      }
      if (!files.isEmpty()) {
        lastVersion = Math.max(end == null ? lastVersion : -1, files.lastKey());
        end = null;
      }
      seenAt = time.monotonicMillis();
    } else if (end == null) {
      boolean recent = seenAt != null && time.monotonicMillis() - seenAt <= RECENT_MILLIS;
      end =
          new Listing.Removal(
              recent ? Listing.RemovalEvidence.RECENT : Listing.RemovalEvidence.NONE,
              lastVersion,
              1,
              Checkpoint.UNKNOWN);
    }
    return new Listing(0, files, Collections.emptyNavigableMap(), end);
  }

  @Override
  public synchronized void startedAgain() {
    lastVersion = -1;
  }
}
