package io.iotdbwal.cli;

import io.iotdbwal.connect.task.FolderDump.Log;
import io.iotdbwal.format.Buffers;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.replay.Epoch;
import io.iotdbwal.replay.WalStore;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Splits the files at a path into the logs that {@code dump} reads. A file that is absent inside a
 * log is a gap, so a log ends wherever an absence is no loss.
 *
 * @param regionOption the region of files that have left their folder
 */
record DumpFiles(FileOrigin origin, @Nullable String regionOption, Consumer<String> warnings) {
  /** Whether a real path is a file, a slot or a folder of WAL files, rather than a DataNode's. */
  static boolean areAt(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return true;
    }
    if (Files.isDirectory(path.resolve("wal"))) {
      return false;
    }
    return FileOrigin.slotAround(path) != null
        || WalFolder.under(path).stream()
            .anyMatch(
                each ->
                    each.path().equals(path)
                        || (each.generation() != null && each.region() != null));
  }

  /** At least one log. {@code published} tests a database. */
  List<Log> find(Path path, Predicate<String> published) throws IOException {
    List<Log> logs = Files.isDirectory(path) ? inFolders(path) : List.of(inFile(path));
    if (logs.isEmpty()) {
      throw new SetupException(Text.quote(path) + " holds no WAL file");
    }
    List<Region> regions = logs.stream().map(Log::region).distinct().toList();
    if (regions.stream().map(Region::database).noneMatch(published)) {
      throw new SetupException(
          "The settings leave out "
              + Text.quote(regions.stream().map(Region::database).distinct().toList()),
          "Name the database in database.include.list");
    }
    if (!origin.isKnown()) {
      warnings.accept(
          ("%s is in no slot and in no DataNode's WAL folder, so the records have cluster %s and"
                  + " node %d. Their region is taken to be %s")
              .formatted(
                  Text.quote(path),
                  Text.quote(origin.node().cluster()),
                  origin.node().id(),
                  Text.quote(regions.stream().map(Region::folder).toList())));
    }
    return logs.stream().filter(log -> published.test(log.region().database())).toList();
  }

  private List<Log> inFolders(Path path) throws IOException {
    boolean wholeSlot = path.equals(FileOrigin.slotAround(path));
    List<WalFolder> folders = WalFolder.under(path);
    if (regionOption != null && folders.stream().map(WalFolder::region).distinct().count() > 1) {
      throw new SetupException(
          "--region names one region, but " + Text.quote(path) + " has several");
    }
    if (wholeSlot && !folders.stream().allMatch(WalFolder::hasLiveFile)) {
      warnings.accept(
          "The slot's evidence is left out, since it repeats files. To print it, dump "
              + Text.quote(path.resolve(SlotLayout.EVIDENCE)));
    }
    List<Log> logs = new ArrayList<>();
    for (WalFolder folder : folders) {
      NavigableMap<Long, WalFileName> files = filesIn(folder);
      if (folder.hasLiveFile() && !files.isEmpty()) {
        logs.addAll(inSequence(folder, files));
      } else if (!wholeSlot) {
        for (WalFileName name : files.values()) {
          logs.add(alone(folder, name, false));
        }
      }
    }
    return logs;
  }

  private Log inFile(Path file) throws IOException {
    WalFileName name =
        WalFileName.parse(SlotLayout.withoutNoteSuffix(file.getFileName().toString()));
    if (name == null || !Files.isRegularFile(file)) {
      throw new SetupException(
          Text.quote(file) + " is not a WAL file, which is named like _0-0-1.wal",
          "A copy needs its original name, which holds its place in the log");
    }
    WalFolder folder = WalFolder.of(Objects.requireNonNull(file.getParent()));
    boolean live =
        origin.isKnown()
            && folder.hasLiveFile()
            && filesIn(folder).higherKey(name.version()) == null;
    return alone(folder, name, live);
  }

  /** Replay would pass a last file that was cut between two entries, so this says it. */
  private Log alone(WalFolder folder, WalFileName name, boolean live) {
    Region region = regionOf(folder);
    Path file = folder.path().resolve(name.toString());
    FileReport report = FileReport.of(file, region.database(), live, new Buffers());
    if (report.state() == FileReport.State.TRUNCATED) {
      warnings.accept(
          "%s is truncated, or was copied before IoTDB had finished it: %s. Its %d whole entries are read"
              .formatted(Text.quote(file), report.detail(), report.entries()));
    }
    return log(folder, name.version(), name.version(), live);
  }

  /** A slot unlinks what Kafka has, but not while IoTDB has it too, and that leaves holes. */
  private List<Log> inSequence(WalFolder folder, NavigableMap<Long, WalFileName> files)
      throws IOException {
    long reached = reachedByConnector(folder);
    List<Log> logs = new ArrayList<>();
    long first = files.firstKey();
    for (long version : files.keySet()) {
      Long next = files.higherKey(version);
      if (next == null) {
        logs.add(log(folder, first, version, true));
      } else if (next > version + 1 && next <= reached) {
        warnings.accept(
            "%s no longer has the files between %d and %d, which the connector has passed"
                .formatted(Text.quote(folder.path()), version, next));
        logs.add(log(folder, first, version, false));
        first = next;
      }
    }
    return logs;
  }

  /** The last file from which the slot's connector has sent a record, or -1. */
  private long reachedByConnector(WalFolder folder) throws IOException {
    WalStore inSlot = inSlot(folder);
    return inSlot == null
        ? -1
        : inSlot.epochs().read().stream()
            .filter(epoch -> Objects.equals(folder.generation(), epoch.generation()))
            .mapToLong(Epoch::sentFile)
            .max()
            .orElse(-1);
  }

  private Log log(WalFolder folder, long first, long last, boolean live) {
    return new Log(
        regionOf(folder),
        Objects.requireNonNullElse(folder.generation(), 0L),
        new FileRange(folder, first, last, live, inSlot(folder)));
  }

  private @Nullable WalStore inSlot(WalFolder folder) {
    Slot slot = origin.slot();
    return slot == null ? null : slot.store(regionOf(folder));
  }

  private Region regionOf(WalFolder folder) {
    Region named = folder.region();
    Region region = regionOption == null ? named : Region.parse(regionOption);
    if (region == null) {
      throw new SetupException(
          regionOption == null
              ? "The name of %s is not a region's, and a WAL file does not hold its database's name"
                  .formatted(Text.quote(folder.path()))
              : Text.quote(regionOption) + " is not the name of a region's folder",
          "Give the name of IoTDB's folder, which is the database and the region's id, as in"
              + " --region root.plant-1");
    }
    if (origin.isKnown() && named != null && !named.equals(region)) {
      throw new SetupException(
          "These files are of region %s, not of %s".formatted(named, region), "Leave out --region");
    }
    return region;
  }

  private static NavigableMap<Long, WalFileName> filesIn(WalFolder folder) throws IOException {
    return WalFolder.byVersion(Disk.LOCAL.list(folder.path()));
  }
}
