package io.iotdbwal.tsfile;

import io.iotdbwal.change.Change;
import io.iotdbwal.format.Buffers;
import io.iotdbwal.format.CheckpointFile;
import io.iotdbwal.format.Deletion;
import io.iotdbwal.format.DeletionFile;
import io.iotdbwal.format.EntryDecoder;
import io.iotdbwal.format.WalFileReader;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.OpenFile;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.testing.States;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Loads the regions of a case of {@link States}. */
final class RealRegions {
  private RealRegions() {}

  static Collection<Region> of(String name) throws IOException {
    Path node = States.dataNode(name);
    Map<String, Region> regions = new TreeMap<>();
    try (Stream<Path> tree = Files.walk(node.resolve("data"))) {
      for (Path file : tree.filter(path -> path.toString().endsWith(".tsfile")).sorted().toList()) {
        String database = part(file, 3);
        Region region =
            regions.computeIfAbsent(database + "-" + part(file, 2), unused -> new Region(database));
        if (Files.exists(Path.of(file + ".resource"))) {
          region.files.add(new SealedFile(name(file), file, MemoryFile.of(file), deletions(file)));
        }
      }
    }
    for (Map.Entry<String, Region> region : regions.entrySet()) {
      Path wal = node.resolve("wal").resolve(region.getKey());
      if (Files.exists(wal)) {
        readCheckpoint(wal, region.getValue());
        readLog(wal, region.getValue());
      }
    }
    return regions.values();
  }

  private static String part(Path file, int fromEnd) {
    return file.getName(file.getNameCount() - 1 - fromEnd).toString();
  }

  private static DataFileName name(Path file) {
    return DataFileName.parse(part(file, 4) + "/" + part(file, 1) + "/" + part(file, 0));
  }

  private static List<Deletion> deletions(Path file) throws IOException {
    Path binary = Path.of(file + ".mods2");
    Path text = Path.of(file + ".mods");
    if (Files.exists(binary)) {
      return DeletionFile.readBinary(MemoryFile.of(binary), 0).entries();
    }
    return Files.exists(text) ? DeletionFile.readText(MemoryFile.of(text), 0).entries() : List.of();
  }

  private static void readCheckpoint(Path wal, Region region) throws IOException {
    String newest =
        Disk.LOCAL.list(wal).stream()
            .filter(file -> CheckpointFile.versionOf(file) != null)
            .max(Comparator.comparing(CheckpointFile::versionOf))
            .orElseThrow();
    CheckpointFile checkpoint = CheckpointFile.read(MemoryFile.of(wal.resolve(newest)));
    checkpoint
        .created()
        .forEach((id, memtable) -> region.open.put(id, name(Path.of(memtable.tsFile()))));
    region.open.keySet().removeAll(checkpoint.flushed());
  }

  /** Takes the entries of flushed memtables too, which the merge must ignore. */
  static void readLog(Path wal, Region region) throws IOException {
    EntryDecoder decoder = new EntryDecoder();
    for (WalFileName file : WalFileName.byVersion(Disk.LOCAL.list(wal)).values()) {
      OpenFile content = MemoryFile.of(wal.resolve(file.toString()));
      WalFileReader reader = new WalFileReader(content, region.database, new Buffers());
      reader.refresh();
      for (var entry = reader.next(1 << 24); entry != null; entry = reader.next(1 << 24)) {
        for (Change change : entry.hasBody() ? decoder.decode(entry) : List.<Change>of()) {
          region.log.add(new Region.Logged(entry.memTableId(), change));
        }
      }
    }
  }
}
