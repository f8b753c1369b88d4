package io.iotdbwal.cli;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.node.WalFileName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileOwnerAttributeView;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Who owns the WAL and the slot, and what follows for the user that runs a command. */
final class Owners {
  static final String ROOT = "root";

  /** What Java calls a user whose id has no name, as in many containers. */
  static final String NAMELESS = "?";

  private Owners() {}

  static String currentUser() {
    return System.getProperty("user.name");
  }

  static String of(Path path) throws IOException {
    return Files.getOwner(path).getName();
  }

  /** IoTDB's user. A file shows it better than a folder, which an administrator may have made. */
  static String ofWal(Disk disk, DataNode node) throws IOException {
    for (Region region : node.regions(disk).keySet()) {
      DataNode.Folder folder = node.list(disk, region);
      String owner = folder == null ? null : ofNewestFile(folder);
      if (owner != null) {
        return owner;
      }
    }
    return of(node.isRemoved() ? node.walDirs().get(0) : node.folders().systemFile());
  }

  private static @Nullable String ofNewestFile(DataNode.Folder folder) throws IOException {
    Map.Entry<Long, WalFileName> newest = folder.files().lastEntry();
    try {
      return newest == null ? null : of(folder.path().resolve(newest.getValue().toString()));
    } catch (NoSuchFileException e) {
      return null; // IoTDB has deleted or renamed it since the listing.
    }
  }

  /** The path itself if it exists, else its nearest parent that does. */
  static Path nearestExisting(Path path) {
    Path place = path;
    while (!Files.exists(place, LinkOption.NOFOLLOW_LINKS) && place.getParent() != null) {
      place = place.getParent();
    }
    return place;
  }

  /**
   * Refuses a slot that is, or is about to be, another user's. The worker could not write in the
   * folders that root would make there.
   */
  static void requireSlotIsRoots(Disk disk, DataNode node, List<Path> slot) throws IOException {
    for (Path root : slot) {
      Path place = nearestExisting(root);
      String owner = of(place);
      if (place.equals(root)) {
        if (!owner.equals(ROOT)) {
          throw new SetupException(
              "The slot %s belongs to user %s, who could not use the folders that root makes in it"
                  .formatted(Text.quote(root), Text.quote(owner)),
              "Run pin as " + Text.quote(owner));
        }
        continue;
      }
      // A folder above IoTDB's data says nothing: in a container it is often the host user's.
      boolean setAside =
          !owner.equals(ROOT) && node.walDirs().stream().noneMatch(dir -> dir.startsWith(place));
      String worker = setAside ? owner : ofWal(disk, node);
      if (!worker.equals(ROOT)) {
        throw new SetupException(
            "%s belongs to user %s, who could not use the slot %s if root created it"
                .formatted(
                    setAside ? Text.quote(place) : "The WAL", Text.quote(worker), Text.quote(root)),
            "Run pin as the worker's user. If that is root, create the slot's folder first");
      }
    }
  }

  /** Gives a file that root has made to the owner of another, who may else be unable to read it. */
  static void handOver(Path file, Path model) throws IOException {
    if (!currentUser().equals(ROOT)) {
      return;
    }
    UserPrincipal owner = Files.getOwner(model);
    try {
      // The folder is that user's, who could put a link in the file's place.
      Files.getFileAttributeView(file, FileOwnerAttributeView.class, LinkOption.NOFOLLOW_LINKS)
          .setOwner(owner);
    } catch (NoSuchFileException e) {
      return; // That user has read and deleted it already.
    }
  }

  /** A link shares its owner with IoTDB's own file, so a plain {@code chown -R} would take both. */
  static String chownCommand(Path slot, String user) {
    return "find %s ! -name '*.wal' -exec chown -h %s {} +"
        .formatted(shellWord(slot), user.equals(NAMELESS) ? "USER" : shellWord(user));
  }

  static String shellWord(Object text) {
    return Text.quote(text).replace("$", "\\$").replace("`", "\\`");
  }
}
