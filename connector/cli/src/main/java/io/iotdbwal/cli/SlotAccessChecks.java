package io.iotdbwal.cli;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.slot.LinkTrial;
import io.iotdbwal.slot.SlotLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The doctor's checks that a user can fill the slot: its owners, and a real link for each region.
 */
final class SlotAccessChecks {
  private static final String TOPIC = "slot";

  /** The causes tend to be the same, and a node can have hundreds of regions. */
  private static final int MAX_NAMED = 10;

  private final Findings findings;
  private final Disk disk;
  private final DataNode node;
  private final List<Path> roots;
  private final String user;

  SlotAccessChecks(Findings findings, Disk disk, DataNode node, List<Path> roots, String user) {
    this.findings = findings;
    this.disk = disk;
    this.node = node;
    this.roots = roots;
    this.user = user;
  }

  void walOwner() throws IOException {
    String owner = Owners.ofWal(disk, node);
    if (owner.equals(user) || user.equals(Owners.NAMELESS)) {
      return;
    }
    findings.warn(
        "user",
        "This is user %s, but the WAL belongs to %s. %s"
            .formatted(
                Text.quote(user),
                Text.quote(owner),
                user.equals(Owners.ROOT)
                    ? "Root may link anything, so the checks say nothing about another user"
                    : "Links that work now can fail for IoTDB's next file"),
        "Run doctor, pin and the worker as %s, or see docs/separate-user.md"
            .formatted(Text.quote(owner)));
  }

  /**
   * Checks that the slot can be written, or else created.
   *
   * @return each of its folders, or the nearest existing parent: the doctor creates no folder
   */
  List<Path> requireWritable() throws IOException {
    List<Path> places = new ArrayList<>();
    for (Path root : roots) {
      Path place = Owners.nearestExisting(root);
      if (place.equals(root) && Files.isDirectory(root)) {
        requireOwn(root);
      } else if (!Files.isDirectory(place) || !Files.isWritable(place)) {
        throw new SetupException(
            "The slot %s cannot be written: %s is not a folder that user %s may write in"
                .formatted(Text.quote(root), Text.quote(place), Text.quote(user)),
            Files.isDirectory(place) && node.walDirs().stream().noneMatch(d -> d.startsWith(place))
                ? "Give that folder to the worker's user with chown, which keeps any slot in it"
                : null,
            null);
      }
      places.add(place);
    }
    return places;
  }

  /** Links each region's newest file to where the keeper would put it. */
  void links(List<Path> places, Predicate<Region> kept) throws IOException {
    List<Region> failed = new ArrayList<>();
    int linked = 0;
    for (Region region : node.regions(disk).keySet()) {
      try {
        linked += kept.test(region) && link(region) ? 1 : 0;
      } catch (IOException | SetupException e) {
        failed.add(region);
        if (failed.size() <= MAX_NAMED) {
          SetupException problem = Failures.asSetupProblem(e);
          findings.fail(
              TOPIC,
              "Region " + region + " would not be kept. " + problem.problem(),
              problem.remedy().orElse("Run as the user that owns IoTDB's files"));
        }
      }
    }
    if (failed.size() > MAX_NAMED) {
      findings.fail(
          TOPIC,
          (failed.size() - MAX_NAMED) + " more regions would not be kept",
          "Fix those above, and run doctor again");
    }
    if (failed.isEmpty() && linked > 0) {
      findings.ok(
          TOPIC,
          "As user %s, a link from the newest file of each region (%d) into %s works"
              .formatted(Text.quote(user), linked, Text.quote(places)));
    }
    for (Path walDir : failed.isEmpty() ? node.walDirs() : List.<Path>of()) {
      linkAny(walDir, places, linked == 0);
    }
  }

  /** A WAL directory can be on a mount of its own, and have no region yet. */
  private void linkAny(Path walDir, List<Path> places, boolean report) throws IOException {
    Path place = LinkTrial.find(disk, walDir, places);
    if (place == null) {
      findings.unchecked(
          TOPIC,
          Text.quote(walDir) + " has no file to try a link with",
          "Run again once IoTDB has taken a write");
    } else if (report) {
      findings.ok(
          TOPIC,
          "As user %s, a link from %s into %s works"
              .formatted(Text.quote(user), Text.quote(walDir), Text.quote(place)));
    }
  }

  /** False if the region has no file to try. */
  private boolean link(Region region) throws IOException {
    DataNode.Folder folder = node.list(disk, region);
    if (folder == null) {
      return false;
    }
    for (WalFileName name : folder.files().descendingMap().values()) {
      if (LinkTrial.tryFile(disk, folder.path().resolve(name.toString()), targets(region))
          != null) {
        return true;
      }
    }
    return false;
  }

  /** The region's newest generation, or else the folders in which one would be made. */
  private List<Path> targets(Region region) throws IOException {
    List<Path> parents = new ArrayList<>();
    for (Path root : roots) {
      Path dir = root.resolve(SlotLayout.REGIONS).resolve(region.folder());
      String newest =
          namesIn(dir).stream()
              .filter(name -> name.matches("\\d{1,18}"))
              .max(Comparator.comparingLong(Long::parseLong))
              .orElse(null);
      if (newest != null) {
        return List.of(dir.resolve(newest));
      }
      parents.add(Owners.nearestExisting(dir));
    }
    return parents;
  }

  private void requireOwn(Path root) throws IOException {
    // Root can write anywhere, so it judges for the slot's owner.
    String worker = user.equals(Owners.ROOT) ? Owners.of(root) : user;
    Path foreign = worker.equals(Owners.ROOT) ? null : findForeign(root, worker);
    if (foreign != null) {
      String owner = Owners.of(foreign);
      throw new SetupException(
          "User %s cannot write in %s, which belongs to %s"
              .formatted(Text.quote(worker), Text.quote(foreign), Text.quote(owner)),
          owner.equals(worker)
              ? "Give its owner all permissions on it with chmod u+rwx"
              : "If that user runs the worker, give it the slot with chown, but not the links,"
                  + " which are IoTDB's files. As root: "
                  + Owners.chownCommand(root, worker));
    }
  }

  /** The first folder at or below this one that the worker's user cannot use. */
  private @Nullable Path findForeign(Path folder, String worker) throws IOException {
    boolean usable =
        user.equals(Owners.ROOT)
            ? Owners.of(folder).equals(worker)
            : Files.isWritable(folder) && Files.isReadable(folder) && Files.isExecutable(folder);
    if (!usable) {
      return Files.exists(folder) ? folder : null; // It may have been reclaimed just now.
    }
    for (String name : namesIn(folder)) {
      Path path = folder.resolve(name);
      // A slot can be the top of a file system, whose other folders are not its own.
      boolean ours =
          !roots.contains(folder)
              || name.equals(SlotLayout.REGIONS)
              || name.equals(SlotLayout.EVIDENCE)
              || name.equals(SlotLayout.RESYNC);
      Path found =
          ours && Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
              ? findForeign(path, worker)
              : null;
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private List<String> namesIn(Path folder) throws IOException {
    try {
      return disk.list(folder);
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }
}
