package io.iotdbwal.connect.status;

import io.iotdbwal.io.Disk;
import io.iotdbwal.node.Region;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotLayout;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The open gaps in a slot. Only its task writes a region's file. An acknowledgement is an empty
 * file of its own, so it needs no lock, no running task and no free space.
 */
public final class GapStore {
  private static final Logger LOG = LoggerFactory.getLogger(GapStore.class);

  /** The region's id, and the gap's key. */
  private static final Pattern ACK = Pattern.compile("(\\d{1,9})_(.+)");

  private final Disk disk;
  private final Path root;

  /**
   * A region's file.
   *
   * @param counted the region's {@code file_gap} counter, as far as its gaps were noted here
   * @param lastGapAt milliseconds since 1970, or 0
   * @param gaps oldest first
   */
  record Stored(int version, long counted, long lastGapAt, List<OpenGap> gaps) {
    static final Stored EMPTY = new Stored(StatusFiles.VERSION, 0, 0, List.of());

    Stored {
      gaps = List.copyOf(gaps);
    }
  }

  public GapStore(Disk disk, Slot slot) {
    this.disk = disk;
    this.root = slot.roots().get(0);
  }

  /** The gaps that are not acknowledged, of the regions that have any. */
  public Map<Region, List<OpenGap>> open() throws IOException {
    // A task deletes an acknowledgement after its gap, so they are read in the other order.
    Map<Integer, Set<String>> acknowledged = acknowledged();
    Map<Region, List<OpenGap>> open =
        new TreeMap<>(Comparator.comparingInt(Region::id).thenComparing(Region::folder));
    for (String name : StatusFiles.list(disk, root.resolve(SlotLayout.GAPS), StatusFiles.SUFFIX)) {
      Region region = Region.parse(name);
      if (region != null) {
        Set<String> keys = acknowledged.getOrDefault(region.id(), Set.of());
        open.put(
            region, read(region).gaps().stream().filter(gap -> !keys.contains(gap.key())).toList());
      }
    }
    open.values().removeIf(List::isEmpty);
    return open;
  }

  public void acknowledge(Region region, OpenGap gap) throws IOException {
    try {
      disk.create(acknowledgement(region, gap.key()), new byte[0]);
    } catch (FileAlreadyExistsException e) {
      return; // Someone else has just done the same.
    }
  }

  /** Hands their acknowledgements to some regions. After a failure they stay for the next call. */
  public void offerAcknowledgements(Stream<GapLedger> regions) {
    try {
      Map<Integer, Set<String>> keys = acknowledged();
      for (GapLedger ledger : regions.filter(each -> keys.containsKey(each.regionId())).toList()) {
        ledger.takeAcknowledgements(keys.getOrDefault(ledger.regionId(), Set.of()));
      }
    } catch (IOException e) {
      LOG.debug("Cannot take the acknowledgements", e); // The slot's keeper warns of that.
    }
  }

  /** The keys of the acknowledged gaps, by the id of their region. */
  Map<Integer, Set<String>> acknowledged() throws IOException {
    Map<Integer, Set<String>> keys = new HashMap<>();
    for (String name : StatusFiles.list(disk, root, SlotLayout.ACK_SUFFIX)) {
      Matcher ack = ACK.matcher(name);
      if (ack.matches()) {
        keys.computeIfAbsent(Integer.valueOf(ack.group(1)), id -> new HashSet<>())
            .add(ack.group(2));
      }
    }
    return keys;
  }

  /** Whether a region has gaps that are open, or whose acknowledgement is still to be announced. */
  public boolean mayHaveGaps(Region region) {
    try {
      return !read(region).gaps().isEmpty();
    } catch (IOException e) {
      return true;
    }
  }

  /** Closes the gaps of a region that another node now owns, and resyncs whole. */
  public void discard(Region region) {
    try {
      Stored old = read(region);
      if (!old.gaps().isEmpty()) {
        write(region, new Stored(old.version(), old.counted(), old.lastGapAt(), List.of()));
      }
    } catch (IOException e) {
      LOG.warn("Cannot close the gaps of region {}, which another node now owns", region, e);
    }
  }

  void deleteAcknowledgement(Region region, String key) throws IOException {
    disk.delete(acknowledgement(region, key));
  }

  Stored read(Region region) throws IOException {
    return Objects.requireNonNullElse(
        StatusFiles.read(disk, file(region), Stored.class), Stored.EMPTY);
  }

  void write(Region region, Stored stored) throws IOException {
    disk.createFolders(root.resolve(SlotLayout.GAPS));
    disk.writeDurably(file(region), StatusFiles.encode(stored));
  }

  private Path file(Region region) {
    return root.resolve(SlotLayout.GAPS).resolve(region.folder() + StatusFiles.SUFFIX);
  }

  private Path acknowledgement(Region region, String key) {
    return root.resolve(region.id() + "_" + key + SlotLayout.ACK_SUFFIX);
  }
}
