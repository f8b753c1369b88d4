package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.replay.InitialPosition;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Where the regions began at the connector's very first start. The slot keeps that until Connect
 * has stored it, so that a restart in between does not choose later positions.
 */
public final class FirstStart {
  private static final String LATEST = "latest";

  private final Disk disk;
  private final Path file;

  public FirstStart(Disk disk, DataNode node, SlotSettings settings) {
    this.disk = disk;
    this.file = settings.dirsFor(node).get(0).resolve(SlotLayout.FIRST_START);
  }

  /** Null if none is kept, or if it was chosen with the other {@code start.position}. */
  public @Nullable Map<Region, InitialPosition> read(boolean latest) throws IOException {
    Properties kept = SlotMetadata.read(disk, file);
    if (kept == null || !Boolean.toString(latest).equals(kept.remove(LATEST))) {
      return null;
    }
    Map<Region, InitialPosition> starts = new HashMap<>();
    for (String key : kept.stringPropertyNames()) {
      Region region = Region.parse(key);
      InitialPosition start = InitialPosition.parse(kept.getProperty(key));
      if (region == null || start == null) {
        throw new IOException(Text.quote(file) + " is damaged");
      }
      starts.put(region, start);
    }
    return starts;
  }

  /** Keeps these positions, unless another task has just kept its own. Returns the ones kept. */
  public Map<Region, InitialPosition> keep(boolean latest, Map<Region, InitialPosition> starts)
      throws IOException {
    if (read(!latest) != null) {
      forget();
    }
    Map<String, Object> fields = new HashMap<>(Map.of(LATEST, latest));
    starts.forEach((region, start) -> fields.put(region.folder(), start.format()));
    SlotMetadata.writeOnce(disk, disk::writeDurably, file, fields);
    Map<Region, InitialPosition> kept = read(latest);
    return kept == null ? starts : kept;
  }

  /** From now on, a start that finds no offsets follows a reset, and chooses anew. */
  public void forget() throws IOException {
    disk.delete(file);
  }
}
