package io.iotdbwal.bench;

import io.iotdbwal.io.Disk;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.testing.servers.SandboxException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Lists each insert's WAL position, so that {@link MemoryTask} can write the same {@code source}.
 */
final class MemoryScript {
  private MemoryScript() {}

  /** Writes the script beside the backlog, and returns the settings that play it. */
  static Map<String, String> write(RecordedBacklog backlog, String topicPrefix) {
    Workload workload = backlog.workload();
    Path script = backlog.home().resolve("inserts.txt");
    try {
      List<String> lines = new ArrayList<>();
      WalFiles.read(
          backlog.region(),
          (file, entry, index, insert) -> {
            String device = insert.target().substring(insert.target().lastIndexOf('d') + 1);
            lines.add(device + " " + insert.time(0) + " " + file + " " + entry + " " + index);
          });
      Files.write(script, lines);
      DataNode node = DataNode.open(Disk.LOCAL, backlog.dataNode(), List.of());
      return Map.of(
          "connector.class", "io.iotdbwal.bench.MemoryConnector",
          "script", script.toString(),
          "topic", workload.topic(topicPrefix),
          "workload", workload.name(),
          "cluster", node.cluster(),
          "node", String.valueOf(node.id()),
          "region", backlog.region().getFileName().toString());
    } catch (IOException e) {
      throw new SandboxException("Cannot write " + script, e);
    }
  }
}
