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
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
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
    for (Path root : settings.dirsFor(node)) {
      if (node.walDirs().stream().anyMatch(root::startsWith)) {
        throw refusal(root, "lies in IoTDB's WAL folder", "Set slot.dir to a folder beside it");
      }
      Properties found = readDescriptor(disk, root);
      if (found == null) {
        continue;
      }
      String version = found.getProperty("version", "");
      if (!version.equals(SlotLayout.VERSION)) {
        throw refusal(
            root,
            "has layout version %s, and this release reads %s"
                .formatted(Text.quote(version), SlotLayout.VERSION),
            "Use the release that wrote it");
      }
      String owner = found.getProperty("connector", "");
      String identity = found.getProperty("datanode", "");
      if (!owner.equals(settings.owner()) || !identity.equals(node.identity())) {
        throw refusal(
            root,
            "belongs to connector %s on DataNode %s, not to %s on %s"
                .formatted(
                    Text.quote(owner),
                    Text.quote(identity),
                    Text.quote(settings.owner()),
                    Text.quote(node.identity())),
            "Set another slot.dir, or delete the folder if its connector is gone");
      }
    }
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
        create(root);
        makePrivate(root);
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
      create(root);
      makePrivate(root);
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

  /**
   * The links would show IoTDB's data to users who cannot enter its folders. A folder that also
   * holds other things, such as IoTDB's own, must stay open, so there only the links' folders
   * close.
   */
  private void makePrivate(Path root) {
    try {
      if (disk.list(root).stream().allMatch(SlotLayout::isSlotName)) {
        disk.makePrivate(root);
        return;
      }
      for (String name :
          List.of(SlotLayout.REGIONS, SlotLayout.EVIDENCE, SlotLayout.RESYNC, SlotLayout.GAPS)) {
        disk.createFolders(root.resolve(name));
        disk.makePrivate(root.resolve(name));
      }
    } catch (IOException e) {
      LOG.warn(
          "Cannot close the slot {} to other users: {}",
          Text.quote(root),
          Text.quote(Text.describe(e)));
    }
  }

  private void create(Path root) {
    try {
      disk.createFolders(root);
      SlotMetadata.writeOnce(
          disk,
          disk::writeDurably,
          root.resolve(SlotLayout.DESCRIPTOR),
          Map.of(
              "version",
              SlotLayout.VERSION,
              "connector",
              settings.owner(),
              "datanode",
              node.identity()));
    } catch (IOException e) {
      throw new SetupException(
          "Cannot create the slot %s: %s".formatted(Text.quote(root), Text.describe(e)),
          "Make it writable for this user, set slot.dir to a writable folder on the WAL's mount, or"
              + " set slot.mode=off, which turns every outage into a gap",
          e);
    }
  }

  private static @Nullable Properties readDescriptor(Disk disk, Path root) throws IOException {
    try {
      return SlotMetadata.read(disk, root.resolve(SlotLayout.DESCRIPTOR));
    } catch (AccessDeniedException e) {
      throw refusal(root, "is closed to this user", "Run the worker and pin as the slot's owner");
    }
  }

  private static SetupException refusal(Path root, String problem, String remedy) {
    return new SetupException("The slot " + Text.quote(root) + " " + problem, remedy);
  }
}
