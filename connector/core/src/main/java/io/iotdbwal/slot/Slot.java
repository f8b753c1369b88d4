package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.replay.WalStore;
import io.iotdbwal.source.Checkpoint;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connector's hard links to one DataNode's WAL files. It never changes IoTDB's folders. */
public final class Slot {
  private static final Logger LOG = LoggerFactory.getLogger(Slot.class);

  /** A file system can refuse a new folder while it still reports a few free blocks. */
  private static final long FULL_BELOW_BYTES = 1 << 20;

  private final Disk disk;
  private final DataNode node;
  private final SlotSettings settings;
  private final List<Path> roots;

  /** All who share a keeper share this. */
  private volatile KeeperTrouble trouble = new KeeperTrouble();

  private Slot(Disk disk, DataNode node, SlotSettings settings) {
    this.disk = disk;
    this.node = node;
    this.settings = settings;
    this.roots = settings.dirsFor(node);
  }

  /**
   * Opens the slot, creating it if need be. A full disk, or trouble in a slot that has worked, only
   * gets a warning, since reading and reclaiming its files is what helps.
   *
   * @throws SetupException if it is someone else's, of a later layout, or has never taken a link
   */
  public static Slot open(Disk disk, DataNode node, SlotSettings settings) throws IOException {
    Slot slot = new Slot(disk, node, settings);
    check(disk, node, settings);
    try {
      slot.prepare();
    } catch (IOException | SetupException e) {
      if (slot.regions().isEmpty() && !slot.isDiskFull()) {
        throw e;
      }
      LOG.warn("The slot cannot take links now, so files are read in place: {}", Text.describe(e));
    }
    check(disk, node, settings); // Someone else may have created it just now.
    return slot;
  }

  /** The slot as it is, without creating or changing it. Null if there is none. */
  public static @Nullable Slot find(Disk disk, DataNode node, SlotSettings settings)
      throws IOException {
    check(disk, node, settings);
    Slot slot = new Slot(disk, node, settings);
    return disk.stat(slot.roots.get(0).resolve(SlotLayout.DESCRIPTOR)) == null ? null : slot;
  }

  /** Checks, without writing, that the slot's folders are free or this connector's own. */
  public static void check(Disk disk, DataNode node, SlotSettings settings) throws IOException {
    new SlotRoots(disk, node, settings).check();
  }

  public DataNode node() {
    return node;
  }

  public List<Path> roots() {
    return roots;
  }

  /** The regions that the slot has anything of. IoTDB may have removed some. */
  public Set<Region> regions() throws IOException {
    return regionsIn(SlotLayout.REGIONS);
  }

  /** Reads a region from the slot. */
  public WalStore store(Region region) {
    return new SlotStore(disk, node, region, region(region));
  }

  /**
   * Unlinks what lies before an offset that Connect has stored.
   *
   * @return false if files remain that IoTDB still has, so that this is worth repeating
   */
  public boolean reclaim(Region region, Checkpoint stored) throws IOException {
    return region(region).reclaim(stored);
  }

  /** Measures what the slot costs now. */
  public SlotUsage usage() throws IOException {
    return RetentionEnforcer.take(this, disk).usage();
  }

  /** The same, against the limit that the keepers apply at this time. It can be another's. */
  public SlotUsage usage(long now) throws IOException {
    Long set = limit().get();
    return RetentionEnforcer.take(this, disk).usage(set == null ? configuredLimit(now) : set);
  }

  /** The lowest {@code slot.max.bytes} of the keepers at this time, or with none this process's. */
  public long configuredLimit(long now) throws IOException {
    return keepers(now).stream().mapToLong(Keeper::maxBytes).min().orElse(settings.maxBytes());
  }

  public SlotLimit limit() {
    return new SlotLimit(disk, roots.get(0));
  }

  /** The processes that link into the slot at this time, in milliseconds since 1970. */
  public List<Keeper> keepers(long now) throws IOException {
    return KeeperMark.running(disk, roots.get(0), now);
  }

  /** Null if the region has none. */
  public @Nullable Evictions evictions(Region region) throws IOException {
    return Evictions.of(region(region));
  }

  /** Deletes the slot. A keeper that is running would create it again. */
  public void remove() throws IOException {
    for (int i = roots.size() - 1; i >= 0; i--) {
      if (disk.stat(roots.get(i).resolve(SlotLayout.DESCRIPTOR)) != null) {
        SlotRemoval.remove(disk, roots.get(i));
      }
    }
  }

  /** How many of IoTDB's files the keeper has tried to link in vain, and still lacks. */
  public long linkFailures() {
    return trouble.linkFailures();
  }

  /** Where a region's resync state is kept. The folder need not exist. */
  public Path resyncFolder(Region region) {
    return roots.get(0).resolve(SlotLayout.RESYNC).resolve(region.folder());
  }

  /** Where the state of the schema and device topics is kept. The folder need not exist. */
  public Path catalogFolder() {
    return roots.get(0).resolve(SlotLayout.CATALOG);
  }

  /** Whether this many bytes less of free space would make the slot evict files. */
  public boolean isNearFreeSpaceFloor(long bytes) throws IOException {
    for (Path root : roots) {
      Disk.Space space = space(root);
      if (space.usable() - bytes < settings.minFreeBytes(space)) {
        return true;
      }
    }
    return false;
  }

  public Claims claims() {
    return new Claims(disk, roots.get(0));
  }

  public OwnershipStore owners() {
    return new OwnershipStore(disk, roots.get(0));
  }

  /** Whether another node publishes a region, and nothing of it is left here. */
  public boolean hasLeft(Region region) throws IOException {
    Ownership ownership = owners().read(region);
    return ownership != null
        && ownership.isOwnedByOther(node.id())
        && region(region).newest() == null;
  }

  public FirstStart firstStart() {
    return new FirstStart(disk, node, settings);
  }

  /**
   * Prepares a region for a start without offsets: it continues in its highest epoch.
   *
   * @param latest whether the earlier generations are unwanted
   */
  public void startAfresh(Region region, boolean latest) throws IOException {
    RegionSlot kept = region(region);
    kept.history().forgetEpochsBelow(Long.MAX_VALUE);
    Generation newest = kept.newest();
    if (latest && newest != null) {
      kept.deleteBefore(newest.number());
    }
  }

  /** The space on the disk that holds one of the slot's folders, or will hold it. */
  Disk.Space space(Path root) throws IOException {
    Path existing = root;
    while (disk.stat(existing) == null && existing.getParent() != null) {
      existing = existing.getParent();
    }
    return disk.space(existing);
  }

  KeeperTrouble trouble() {
    return trouble;
  }

  void shareTrouble(KeeperTrouble shared) {
    trouble = shared;
  }

  SlotSettings settings() {
    return settings;
  }

  RegionSlot region(Region region) {
    return new RegionSlot(this, disk, region);
  }

  Set<Region> regionsIn(String folder) throws IOException {
    Set<Region> regions = new HashSet<>();
    for (Path root : roots) {
      SlotMetadata.list(disk, root.resolve(folder)).stream()
          .map(Region::parse)
          .filter(Objects::nonNull)
          .forEach(regions::add);
    }
    return regions;
  }

  /** The folder that takes links from a region that is new to the slot. */
  Path rootFor(DataNode.Folder folder) throws IOException {
    try {
      return findRoot(folder);
    } catch (SetupException e) {
      // The slot worked when it was opened, so callers retry this like any other I/O failure.
      throw new IOException(e.getMessage(), e);
    }
  }

  private Path findRoot(DataNode.Folder folder) throws IOException {
    for (Path root : roots) {
      // An operator may have deleted it.
      if (disk.stat(root.resolve(SlotLayout.DESCRIPTOR)) == null) {
        new SlotRoots(disk, node, settings).create(root);
      }
    }
    if (roots.size() == 1) {
      return roots.get(0);
    }
    for (WalFileName name : folder.files().descendingMap().values()) {
      Path root = LinkTrial.tryFile(disk, folder.path().resolve(name.toString()), roots);
      if (root != null) {
        return root;
      }
    }
    throw new NoSuchFileException(folder.path().toString());
  }

  private void prepare() throws IOException {
    for (Path root : roots) {
      new SlotRoots(disk, node, settings).create(root);
      LinkTrial.cleanUp(disk, root);
    }
    for (Path walDir : node.walDirs()) {
      LinkTrial.find(disk, walDir, roots);
    }
  }

  private boolean isDiskFull() throws IOException {
    for (Path root : roots) {
      if (space(root).usable() < FULL_BELOW_BYTES) {
        return true;
      }
    }
    return false;
  }
}
