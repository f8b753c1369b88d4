package io.iotdbwal.connect;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.RegionFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A corpus case in a temporary folder, for properties, which JUnit gives none. */
final class CorpusCopy implements AutoCloseable {
  private final Path dir = Files.createTempDirectory("iotdb-wal");
  final Path node;

  CorpusCopy(String name) throws IOException {
    node = Corpus.copy(name, dir);
  }

  static Map<String, List<JsonNode>> byRegion(List<JsonNode> records) {
    return records.stream().collect(Collectors.groupingBy(r -> r.at("/source/region").asText()));
  }

  static List<RegionFolder> regions(Path dataNode) throws IOException {
    try (Stream<Path> folders = Files.list(dataNode.resolve("wal"))) {
      return folders.filter(Files::isDirectory).sorted().map(RegionFolder::new).toList();
    }
  }

  /** A rig on this copy that is not started yet. */
  TaskRig rig(boolean slot) {
    TaskRig rig = new TaskRig(node).set("slot.mode", slot ? "link" : "off");
    rig.disk.hideEventsFromSlot();
    return rig;
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> files = Files.walk(dir)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
