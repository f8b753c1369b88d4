package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.WalFileName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The files that only the slot keeps on disk, in the order of eviction. */
final class RetentionEnforcer {
  private static final Logger LOG = LoggerFactory.getLogger(RetentionEnforcer.class);

  /** This near a full disk, or this far below the floor, there is no time to read whole files. */
  private static final long MARGIN = 256L << 20;

  private final Slot slot;
  private final Disk disk;
  private final SlotSettings settings;
  private final List<Item> items = new ArrayList<>();

  /** For each of the slot's folders, the free bytes above the floor. */
  private final Map<Path, Long> spare = new HashMap<>();

  private final Map<Path, FileStamp> measured = new HashMap<>();

  private long maxBytes;
  private long bytes;
  private long evicted;
  private boolean fillingUp;
  private @Nullable IOException failure;

  private record Item(Generation generation, WalFileName name, FileStamp stamp, boolean evidence) {
    Path path() {
      return evidence ? generation.evidence(name) : generation.link(name);
    }
  }

  private RetentionEnforcer(Slot slot, Disk disk) {
    this.slot = slot;
    this.disk = disk;
    this.settings = slot.settings();
  }

  static RetentionEnforcer take(Slot slot, Disk disk) throws IOException {
    return take(slot, disk, null);
  }

  /** Takes the sizes that an {@code earlier} one has measured, since these files never change. */
  static RetentionEnforcer take(Slot slot, Disk disk, @Nullable RetentionEnforcer earlier)
      throws IOException {
    RetentionEnforcer enforcer = new RetentionEnforcer(slot, disk);
    if (earlier != null) {
      earlier.items.forEach(item -> enforcer.measured.put(item.path(), item.stamp()));
    }
    for (Region region : slot.regions()) {
      try {
        enforcer.addLinks(slot.region(region));
      } catch (IOException e) {
        enforcer.failure = e; // The bounds still hold for the other regions.
      }
    }
    Set<Region> withEvidence = slot.regionsIn(SlotLayout.EVIDENCE);
    for (Path root : slot.roots()) {
      for (Region region : withEvidence) {
        try {
          enforcer.addEvidence(root, region);
        } catch (IOException e) {
          enforcer.failure = e;
        }
      }
    }
    enforcer.maxBytes = enforcer.limitInForce();
    // Measured last, so that what another process frees meanwhile is not freed twice.
    for (Path root : slot.roots()) {
      Disk.Space space = slot.space(root);
      long floor = slot.settings().minFreeBytes(space);
      enforcer.spare.put(root, space.usable() - floor);
      enforcer.fillingUp |= space.usable() < Math.max(MARGIN, floor - MARGIN);
    }
    enforcer.items.sort(
        Comparator.comparing((Item item) -> enforcer.isWanted(item))
            .thenComparing(item -> !item.evidence())
            .thenComparingLong(item -> item.stamp().modifiedNanos())
            .thenComparingLong(item -> item.name().version()));
    return enforcer;
  }

  SlotUsage usage() {
    return usage(maxBytes);
  }

  SlotUsage usage(long limit) {
    long headroom = Math.min(limit - bytes, Collections.min(spare.values()));
    return new SlotUsage(bytes, items.size(), Math.max(0, headroom), limit, evicted);
  }

  /**
   * Evicts files until the slot is within both bounds.
   *
   * @param eachFile runs before each eviction, since many can take long
   * @throws IOException afterwards, if a region could not be measured or a file evicted
   */
  void enforce(Runnable eachFile) throws IOException {
    for (Item item : items) {
      Generation generation = item.generation();
      if (bytes > maxBytes) {
        maxBytes = limitInForce(); // An operator may have raised it since the last file.
      }
      boolean overLimit = bytes > maxBytes;
      long free = spare.getOrDefault(generation.root(), 0L);
      if (!overLimit && free >= 0) {
        continue;
      }
      eachFile.run();
      try {
        if (item.evidence()) {
          disk.delete(generation.evidence(item.name()));
        } else {
          boolean hurried = fillingUp && !wasReached(generation, item.name());
          generation.evict(item.name(), hurried);
        }
      } catch (IOException e) {
        failure = e;
        if (disk.stat(item.path()) != null) {
          continue; // The bounds hold even if this file stays.
        }
      }
      LOG.warn(
          "The slot has reached {}, and evicts {}. {}",
          overLimit ? limitName() : "slot.min.free.percent",
          Text.quote(item.path()),
          item.evidence()
              ? "It was evidence of a gap"
              : "If it was not yet read, a gap will follow");
      bytes -= item.stamp().length();
      spare.merge(generation.root(), item.stamp().length(), Long::sum);
    }
    if (failure != null) {
      throw failure;
    }
  }

  private long limitInForce() throws IOException {
    return Objects.requireNonNullElse(slot.limit().get(), settings.maxBytes());
  }

  private String limitName() {
    return maxBytes == settings.maxBytes() ? "slot.max.bytes" : "the limit of iotdb-wal limit";
  }

  /** Whether a reader may have sent all the changes of a file. */
  private boolean wasReached(Generation generation, WalFileName name) {
    try {
      return slot.region(generation.region()).history().read().stream()
          .anyMatch(
              epoch ->
                  epoch.generation() == generation.number() && epoch.sentFile() >= name.version());
    } catch (IOException e) {
      return true;
    }
  }

  /** Files of an excluded database are left over from other settings. */
  private boolean isWanted(Item item) {
    return settings.databases().test(item.generation().region().database());
  }

  private void addLinks(RegionSlot region) throws IOException {
    NavigableMap<Long, Generation> generations = region.generations();
    for (Generation generation : generations.values()) {
      // The slot is listed first, so IoTDB has deleted any link that the WAL's listing lacks.
      Generation.Content content = generation.content();
      evicted += content.evicted().size();
      boolean current = generation.number() == generations.lastKey() && !content.removed();
      Set<Long> inWal = current ? region.versionsInWal(content.links().values()) : Set.of();
      for (WalFileName name : content.links().values()) {
        if (!inWal.contains(name.version())) {
          add(generation, name, generation.link(name), false);
        }
      }
    }
  }

  private void addEvidence(Path root, Region region) throws IOException {
    Path folder = Generation.evidenceDir(root).resolve(region.folder());
    for (long number : SlotMetadata.numbered(disk, folder)) {
      Generation generation = new Generation(disk, root, region, number);
      List<String> names = SlotMetadata.list(disk, folder.resolve(Long.toString(number)));
      for (WalFileName name : WalFileName.byVersion(names).values()) {
        if (disk.stat(generation.link(name)) == null) {
          add(generation, name, generation.evidence(name), true);
        }
      }
    }
  }

  private void add(Generation generation, WalFileName name, Path path, boolean evidence)
      throws IOException {
    FileStamp stamp = measured.containsKey(path) ? measured.remove(path) : disk.stat(path);
    if (stamp != null) {
      items.add(new Item(generation, name, stamp, evidence));
      bytes += stamp.length();
    }
  }
}
