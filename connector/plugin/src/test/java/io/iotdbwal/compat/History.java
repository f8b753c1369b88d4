package io.iotdbwal.compat;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** What happens before a fixture's run: IoTDB writes and deletes files, and the release works. */
final class History {
  private static final Duration TIMEOUT = Duration.ofSeconds(60);

  private final Path root;
  private final Set<Path> sources = new LinkedHashSet<>();
  private final OffsetStore store = new OffsetStore(Json.object());
  private final RecordJson recordJson = new RecordJson();
  private final ObjectNode config =
      Json.object()
          .put("slot.min.free.percent", "0")
          .put("heartbeat.interval.ms", "20")
          .put("fragment.idle.ms", "20")
          .put("retry.backoff.ms", "5");
  private Instant modified = Instant.parse("2026-01-01T00:00:00Z");
  private Path corpusCase;

  History(Path root) {
    this.root = root;
  }

  History set(String key, String value) {
    config.put(key, value);
    return this;
  }

  /** Takes the DataNode's identity from a case of the corpus, and later its files. */
  History node(String name) throws IOException {
    from(name);
    for (String file :
        List.of(
            "datanode/system/system.properties",
            "confignode/system/confignode-system.properties")) {
      if (Files.exists(corpusCase.resolve(file))) {
        copy(corpusCase.resolve(file), root.resolve(file));
      }
    }
    return this;
  }

  /** Takes later files from another case of the corpus. */
  History from(String name) {
    corpusCase = FileTree.CORPUS.resolve(name);
    return this;
  }

  /** Writes all of a region's files. One that exists is overwritten in place. */
  History write(String region) throws IOException {
    return write(region, 0, Integer.MAX_VALUE);
  }

  /** Writes the files with these version ids, both inclusive. */
  History write(String region, int first, int last) throws IOException {
    for (Path source : walFiles(corpusCase, region)) {
      if (version(source) >= first && version(source) <= last) {
        copy(source, folder(root, region).resolve(source.getFileName()));
      }
    }
    return this;
  }

  /** Writes one region's files into the folder of another. */
  History writeAs(String region, String other) throws IOException {
    for (Path source : walFiles(corpusCase, region)) {
      copy(source, folder(root, other).resolve(source.getFileName()));
    }
    return this;
  }

  History cut(String region, int version, int bytes) throws IOException {
    Path file = file(region, version);
    writeFile(file, Arrays.copyOf(Files.readAllBytes(file), bytes));
    return this;
  }

  /** Deletes the files with these version ids, both inclusive. */
  History delete(String region, int first, int last) throws IOException {
    for (int version = first; version <= last; version++) {
      Files.delete(file(region, version));
    }
    return this;
  }

  History remove(String region) throws IOException {
    for (Path file : walFiles(root, region)) {
      Files.delete(file);
    }
    Files.delete(folder(root, region));
    return this;
  }

  /** Starts the release. It keeps the slot, but publishes nothing unless it is polled. */
  Worker start() {
    return new Worker(root, config, store);
  }

  /**
   * Runs the release until a record matches. Its offset is stored, and the node's: other regions
   * stay where they were.
   */
  History publishThrough(Predicate<JsonNode> last) {
    try (Worker worker = start()) {
      List<JsonNode> records = new ArrayList<>();
      await()
          .pollInSameThread()
          .atMost(TIMEOUT)
          .until(
              () -> {
                worker.poll().forEach(record -> records.add(recordJson.of(record)));
                return records.stream().anyMatch(last);
              });
      records.stream().filter(record -> record.get("offset").has("datanode")).forEach(this::store);
      store(records.stream().filter(last).findFirst().orElseThrow());
    }
    return this;
  }

  /** Waits until the release has made this file in the slot, or has deleted it. */
  History awaitSlot(String file, boolean exists) {
    Path path = root.resolve("wal-slots").resolve(Worker.CONNECTOR_NAME).resolve(file);
    await(file).atMost(TIMEOUT).until(() -> Files.exists(path) == exists);
    return this;
  }

  Setup end() throws IOException {
    return new Setup(config, FileTree.describe(root, sources), store.toJson());
  }

  private void store(JsonNode record) {
    store.put(record.get("partition").asText(), record.get("offset"));
  }

  private void copy(Path source, Path target) throws IOException {
    sources.add(source);
    Files.createDirectories(target.getParent());
    writeFile(target, Files.readAllBytes(source));
  }

  /** The slot evicts by modification time, so each file gets a later one than the last. */
  private void writeFile(Path file, byte[] content) throws IOException {
    Files.write(file, content);
    modified = modified.plusSeconds(1);
    Files.setLastModifiedTime(file, FileTime.from(modified));
  }

  private Path file(String region, int version) throws IOException {
    return walFiles(root, region).stream()
        .filter(file -> version(file) == version)
        .findFirst()
        .orElseThrow();
  }

  private static Path folder(Path root, String region) {
    return root.resolve("datanode/wal").resolve(region);
  }

  private static List<Path> walFiles(Path root, String region) throws IOException {
    return FileTree.walk(folder(root, region)).stream()
        .filter(file -> file.toString().endsWith(".wal"))
        .sorted(Comparator.comparingInt(History::version))
        .toList();
  }

  private static int version(Path file) {
    String name = file.getFileName().toString();
    return Integer.parseInt(name.substring(1, name.indexOf('-')));
  }
}
