package io.iotdbwal.resync;

import io.iotdbwal.format.Deletion;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.QuietFolder;
import io.iotdbwal.tsfile.DataFileName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes inventories in short steps. It reads only what has changed since the last one. */
final class InventoryScanner {
  /** After this long, an unsealed file from before a start is taken to be left over. */
  private static final long RECOVERY_MILLIS = 600_000;

  private final RegionContext region;

  /** Listings that stay valid while their folders keep these stamps. */
  private final Map<Long, Listed> listed = new HashMap<>();

  private long started;
  private @Nullable Pass pass;

  private record Listed(List<Optional<FileStamp>> stamps, DataListing listing) {}

  /** The pass that is under way. What it has read outlasts a step that fails. */
  private static final class Pass {
    final Boot boot;
    final NavigableSet<Long> partitions;
    final DataListing listing = DataListing.empty();
    final Map<DataFileName, DataFile> files = new HashMap<>();
    final Map<DataFileName, Scan.Read> deletions = new HashMap<>();

    Pass(Boot boot, NavigableSet<Long> partitions) {
      this.boot = boot;
      this.partitions = partitions;
    }
  }

  InventoryScanner(RegionContext region) {
    this.region = region;
  }

  /** The number of the latest pass that has begun. */
  long started() {
    return started;
  }

  boolean isUnderWay() {
    return pass != null;
  }

  /** Counts a pass as taken, and returns true, if the folders still are as a scan found them. */
  boolean skip(Scan scan) {
    try {
      DataFolders folders = region.folders();
      boolean same =
          folders.partitions().equals(listed.keySet())
              && Boot.latest(region, scan.inventory().boot()).equals(scan.inventory().boot());
      for (Map.Entry<Long, Listed> each : listed.entrySet()) {
        same = same && folders.stamps(each.getKey()).equals(each.getValue().stamps());
      }
      for (DataFileName name : scan.listing().withDeletions()) {
        if (same && scan.listing().sealed().containsKey(name)) {
          long bytes = DeletionFiles.size(region.disk(), scan.listing().pathOf(name)).bytes();
          same =
              bytes
                  == Objects.requireNonNull(scan.inventory().files().get(name)).deletions().bytes();
        }
      }
      started += same ? 1 : 0;
      return same;
    } catch (IOException e) {
      return false; // The scan reports it.
    }
  }

  /** Goes on with a pass, or begins one. Null while it is unfinished. */
  @Nullable Scan step(@Nullable Inventory previous) throws IOException {
    long deadline = region.task().endOfSlice();
    if (pass == null) {
      Boot boot = Boot.latest(region, previous == null ? Boot.UNKNOWN : previous.boot());
      pass = new Pass(boot, region.folders().partitions());
      listed.keySet().retainAll(pass.partitions);
      started++;
    }
    Pass own = pass;
    while (!own.partitions.isEmpty()) {
      if (!scan(own, own.partitions.last(), previous, deadline)) {
        return null;
      }
      own.partitions.pollLast();
      if (!own.partitions.isEmpty() && region.now() >= deadline) {
        return null;
      }
    }
    region.folders().partitions(); // A folder that was unmounted meanwhile has looked empty.
    requireOneBoot(own, previous);
    own.files.keySet().retainAll(own.listing.sealed().keySet());
    own.deletions.keySet().retainAll(own.files.keySet());
    Inventory inventory = new Inventory(own.boot, own.files);
    pass = null;
    return new Scan(started, inventory, own.listing, own.deletions);
  }

  /** A pass across a start, or during its recovery, could take recovered files for loads. */
  private void requireOneBoot(Pass own, @Nullable Inventory previous) throws IOException {
    boolean recovering =
        previous != null
            && !previous.boot().equals(own.boot)
            && region.task().replay.time().wallMillis() - own.boot.at() < RECOVERY_MILLIS
            && own.listing.unsealed().keySet().stream().anyMatch(own.boot::follows);
    if (recovering || !Boot.latest(region, own.boot).equals(own.boot)) {
      pass = null;
      throw new NotReadyException("IoTDB is starting", /* brief= */ true);
    }
  }

  /** Returns false if the time ran out first. */
  private boolean scan(Pass own, long partition, @Nullable Inventory previous, long deadline)
      throws IOException {
    DataFolders folders = region.folders();
    List<Optional<FileStamp>> stamps = folders.stamps(partition);
    Listed known = listed.get(partition);
    boolean unchanged = known != null && known.stamps().equals(stamps);
    DataListing listing = known != null && unchanged ? known.listing() : folders.list(partition);
    try {
      for (DataFileName name : listing.sealed().keySet()) {
        if (describe(own, listing, name, previous) && region.now() >= deadline) {
          return false;
        }
      }
    } catch (IOException e) {
      // A resource file that was being written is no failure.
      listing.requireUnchanged(folders.list(partition), region.disk());
      throw e;
    }
    if (!unchanged) {
      listing.requireUnchanged(folders.list(partition), region.disk());
      Time time = region.task().replay.time();
      if (stamps.stream().flatMap(Optional::stream).allMatch(s -> QuietFolder.isSettled(s, time))) {
        listed.put(partition, new Listed(stamps, listing));
      }
    }
    own.listing.add(listing);
    return true;
  }

  /** Brings one file's entry up to date, and returns whether that took a read. */
  private boolean describe(
      Pass own, DataListing listing, DataFileName name, @Nullable Inventory previous)
      throws IOException {
    Path path = listing.pathOf(name);
    DataFile known =
        own.files.getOrDefault(name, previous == null ? null : previous.files().get(name));
    DataFile file = known == null ? DataFile.read(region, path) : known;
    DeletionFiles.Size size =
        listing.withDeletions().contains(name)
            ? DeletionFiles.size(region.disk(), path)
            : DeletionFiles.Size.NONE;
    boolean grown = size.bytes() != file.deletions().bytes();
    if (grown) {
      List<Deletion> all = size.bytes() == 0 ? List.of() : DeletionFiles.read(region.disk(), path);
      file = file.with(DataFile.Deletions.of(size.bytes(), all));
      if (previous != null) {
        own.deletions.put(name, new Scan.Read(all, size.writtenAt()));
      }
    }
    own.files.put(name, file);
    return known == null || grown;
  }
}
