package io.iotdbwal.resync;

import io.iotdbwal.io.Text;
import io.iotdbwal.slot.Slot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The slot's note that a removed region may still need its delete. It lies beside the region's
 * state, which is deleted at the removal.
 */
final class RemovalFile {
  private static final Logger LOG = LoggerFactory.getLogger(RemovalFile.class);

  private final RegionContext region;
  private final @Nullable Path path;
  private @Nullable Content stored;
  private boolean failing;

  /**
   * The stored form.
   *
   * @param dropped whether the drop is proven. Once the database is back, it may not be provable
   * @param tables those that may have rows of the region downstream
   */
  record Content(int version, boolean dropped, Set<String> tables) {
    Content {
      tables = Set.copyOf(tables);
    }
  }

  RemovalFile(RegionContext region) throws IOException {
    this.region = region;
    Slot slot = region.task().slot;
    this.path =
        slot == null
            ? null
            : slot.resyncFolder(region.region())
                .resolveSibling(region.region().folder() + ".removed");
    if (path != null && region.disk().stat(path) != null) {
      byte[] bytes = region.disk().readAll(path);
      try {
        stored = Json.read(bytes, Content.class, false);
      } catch (IOException e) {
        LOG.warn(
            "{} is damaged, so a drop of its database may give no delete: {}",
            Text.quote(path),
            Text.quote(Text.describe(e)));
        region.disk().delete(path);
      }
    }
  }

  @Nullable Content stored() {
    return stored;
  }

  /** Null deletes the file. After a failure, the next call tries again. */
  void save(@Nullable Content content) {
    if (path == null || Objects.equals(content, stored)) {
      return;
    }
    try {
      if (content == null) {
        region.disk().delete(path);
      } else {
        region.disk().createFolders(Objects.requireNonNull(path.getParent()));
        region.disk().writeDurably(path, Json.write(content));
      }
      stored = content;
      failing = false;
    } catch (IOException e) {
      if (!failing) {
        LOG.warn(
            "Cannot write {}, retrying: {}. After a restart meanwhile, a drop of its database may"
                + " give no delete",
            Text.quote(path),
            Text.quote(Text.describe(e)));
      }
      failing = true;
    }
  }
}
