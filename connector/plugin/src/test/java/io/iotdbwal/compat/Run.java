package io.iotdbwal.compat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.management.JMException;
import org.apache.kafka.connect.source.SourceRecord;

/** Restores a setup, runs the connector on it and collects the outcome. Every offset is stored. */
final class Run implements AutoCloseable {
  static final String HEARTBEAT_TOPIC = "iotdb-heartbeat";

  private final Setup setup;
  private final Path root;
  private final Placeholders placeholders;
  private final OffsetStore store;
  private final Worker worker;
  private final RecordJson recordJson = new RecordJson();
  private final Map<String, List<JsonNode>> records = new TreeMap<>();
  private final Map<String, JsonNode> heartbeats = new TreeMap<>();

  Run(Setup setup, Path emptyFolder) throws IOException {
    this.setup = setup;
    this.root = emptyFolder.toRealPath();
    FileTree.restore(setup.files(), root);
    this.placeholders = new Placeholders(root);
    this.store = new OffsetStore(setup.offsets());
    this.worker = new Worker(root, setup.config(), store);
  }

  /** Polls once, and returns the outcome so far. */
  Outcome poll() throws IOException, InterruptedException, JMException {
    for (SourceRecord record : worker.poll()) {
      JsonNode json = recordJson.of(record);
      String partition = json.get("partition").asText();
      store.put(partition, json.get("offset"));
      if (record.topic().equals(HEARTBEAT_TOPIC)) {
        heartbeats.put(partition, placeholders.in(json));
      } else {
        heartbeats.remove(partition);
        records.computeIfAbsent(partition, key -> new ArrayList<>()).add(placeholders.in(json));
      }
    }
    Map<String, List<JsonNode>> published = new TreeMap<>();
    records.forEach((partition, all) -> published.put(partition, List.copyOf(all)));
    return new Outcome(
        published,
        new TreeMap<>(heartbeats),
        placeholders.in(store.toJson()),
        placeholders.in(Gauges.read("*")),
        FileTree.changed(setup.files(), root));
  }

  @Override
  public void close() {
    worker.close();
  }
}
