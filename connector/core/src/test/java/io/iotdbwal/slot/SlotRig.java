package io.iotdbwal.slot;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.Insert;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Platform;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.replay.InitialPosition;
import io.iotdbwal.replay.ReplayContext;
import io.iotdbwal.replay.ReplaySettings;
import io.iotdbwal.replay.WalSource;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.SkippedFile;
import io.iotdbwal.source.SourceEvent;
import io.iotdbwal.testing.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A DataNode folder with one region of real files, its slot, and a reader on that slot. */
final class SlotRig {
  static final String CASE = "iotdb-2.0.10/fragments";
  static final Region REGION = Region.parse("root.mast24.press25-1");
  static final long NO_LIMIT = Long.MAX_VALUE;

  final Path home;
  final Path folder;
  final DataNode node;

  /** What one reader made of the slot. */
  record Replay(List<SourceEvent> events, Checkpoint end) {
    long rows() {
      return events.stream()
          .filter(SourceEvent.Changes.class::isInstance)
          .flatMap(event -> ((SourceEvent.Changes) event).changes().stream())
          .filter(Insert.class::isInstance)
          .mapToLong(Change::rows)
          .sum();
    }

    List<SkippedFile> skipped() {
      return events.stream()
          .filter(SourceEvent.Skipped.class::isInstance)
          .flatMap(event -> ((SourceEvent.Skipped) event).gap().files().stream())
          .toList();
    }

    long unproven() {
      return events.stream().filter(SourceEvent.PossibleLoss.class::isInstance).count();
    }
  }

  SlotRig(Path home) throws IOException {
    this.home = home;
    Path dataNode = Corpus.copy(CASE, home);
    deleteTree(dataNode.resolve("wal/kiln43-3"));
    folder = dataNode.resolve("wal").resolve(REGION.folder());
    node = DataNode.open(Disk.LOCAL, dataNode, List.of());
    // The slot evicts the oldest first, and a copy is made in name order.
    for (Path file : walFiles()) {
      Files.setLastModifiedTime(file, FileTime.fromMillis(1000 * version(file)));
    }
  }

  /** Listing is so rare that only events can make a test pass. */
  static SlotSettings settings(String owner, long maxBytes) {
    return new SlotSettings(owner, List.of(), maxBytes, 0, 3_600_000);
  }

  Slot open(long maxBytes) throws IOException {
    return Slot.open(Disk.LOCAL, node, settings("plant", maxBytes));
  }

  /** A slot that has linked all that IoTDB has now, with nobody watching afterwards. */
  Slot filled(long maxBytes) throws IOException {
    Slot slot = open(maxBytes);
    linked(slot, Disk.LOCAL);
    return slot;
  }

  /** A keeper's links to the region, after one listing. */
  static RegionLinks linked(Slot slot, Disk disk) throws IOException {
    RegionLinks links = new RegionLinks(slot, disk, REGION, new SeenGenerations());
    links.sync();
    return links;
  }

  static SlotKeeper keep(Slot slot) throws Exception {
    return SlotKeeper.start(slot, Platform.SYSTEM, Keeper.Kind.PIN);
  }

  List<Path> walFiles() throws IOException {
    return WalFileName.byVersion(Disk.LOCAL.list(folder)).values().stream()
        .map(name -> folder.resolve(name.toString()))
        .toList();
  }

  static long version(Path file) {
    return WalFileName.parse(file.getFileName().toString()).version();
  }

  /** Deletes versions from IoTDB's folder, as its clean-up does. */
  void deleteVersions(long from, long through) throws IOException {
    for (Path file : walFiles()) {
      if (version(file) >= from && version(file) <= through) {
        Files.delete(file);
      }
    }
  }

  /** Puts another case's region in the place of ours, as a new folder. */
  void recreate() throws IOException {
    deleteTree(folder);
    createAnother();
  }

  void createAnother() throws IOException {
    Path other = Corpus.copy("iotdb-2.0.10/crash-table-delete", home.resolve("other"));
    Files.move(other.resolve("wal/root.belt3.press4-1"), folder);
  }

  Set<Long> linked(Slot slot) throws IOException {
    Set<Long> versions = new TreeSet<>();
    for (Generation generation : slot.region(REGION).generations().values()) {
      versions.addAll(generation.content().links().keySet());
    }
    return versions;
  }

  Replay replay(Slot slot) throws IOException {
    return replay(slot, InitialPosition.BEGINNING.checkpoint());
  }

  Replay replay(Slot slot, Checkpoint from) throws IOException {
    ReplayContext context =
        new ReplayContext(
            Disk.LOCAL, Time.SYSTEM, new ReplaySettings(1 << 20, 0, 0, 0, 0, 0, true));
    List<SourceEvent> events = new ArrayList<>();
    try (WalSource reader = new WalSource(REGION, slot.store(REGION), context, from)) {
      for (int idle = 0; idle < 3; ) {
        SourceEvent event = reader.next();
        idle = event == null ? idle + 1 : 0;
        Optional.ofNullable(event).ifPresent(events::add);
      }
      return new Replay(events, reader.checkpoint());
    }
  }

  static void deleteTree(Path root) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
