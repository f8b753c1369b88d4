package io.iotdbwal.cli;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.iotdbwal.connect.IoTDBWalSourceTask;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Platform;
import io.iotdbwal.slot.Keeper;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotKeeper;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.RegionFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/** A real server's files with two regions, on which tests run a task and the keeper of a pin. */
final class PlantNode implements AutoCloseable, OffsetStorageReader, SourceTaskContext {
  static final String CASE = "iotdb-2.0.10/fragments";

  final Path dir;
  final Path slot;

  private final Path settings;
  private final Map<Map<String, ?>, Map<String, Object>> offsets = new ConcurrentHashMap<>();
  private IoTDBWalSourceTask task;
  private SlotKeeper pin;

  PlantNode(Path home) throws IOException {
    dir = Corpus.copy(CASE, home.resolve("data"));
    slot = dir.resolveSibling("wal-slots/plant");
    settings =
        Files.writeString(
            home.resolve("connector.properties"),
            "name=plant\nslot.min.free.percent=0\npoll.interval.ms=50\niotdb.datanode.dir=" + dir);
  }

  Run run(String command, String... options) {
    return Run.of(
        Stream.concat(Stream.of(command, "--config=" + settings), Stream.of(options)).toArray());
  }

  JsonNode status() throws IOException {
    return new ObjectMapper().readTree(run("status", "--json").out());
  }

  /** {@code keysAndValues} replace some of the file's settings. */
  void startPin(String... keysAndValues) throws Exception {
    Map<String, String> given = configs();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      given.put(keysAndValues[i], keysAndValues[i + 1]);
    }
    ConnectorConfig config = Settings.parse(given);
    Slot opened = Slot.open(Disk.LOCAL, config.dataNode(Disk.LOCAL), config.slot());
    pin = SlotKeeper.start(opened, Platform.SYSTEM, Keeper.Kind.PIN);
  }

  void startTask() {
    task = new IoTDBWalSourceTask();
    task.initialize(this);
    task.start(configs());
  }

  /** Plays the worker and Kafka until the output of {@code status --json} passes a test. */
  void publishUntil(Predicate<JsonNode> test) {
    await()
        .pollInSameThread()
        .until(
            () -> {
              for (SourceRecord record :
                  Objects.requireNonNullElse(task.poll(), List.<SourceRecord>of())) {
                task.commitRecord(record, null);
                offsets.put(record.sourcePartition(), new HashMap<>(record.sourceOffset()));
              }
              return status();
            },
            test);
  }

  /** Deletes a region's sealed files, as IoTDB does after a flush. */
  void flush(String region) throws IOException {
    RegionFolder.of(dir, region).delete(0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
  }

  @Override
  public void close() throws IOException {
    if (task != null) {
      task.stop();
      task = null;
    }
    if (pin != null) {
      pin.close();
      pin = null;
    }
  }

  @Override
  public Map<String, String> configs() {
    try {
      return ConfigFile.read(settings).settings();
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  @Override
  public PluginMetrics pluginMetrics() {
    throw new UnsupportedOperationException();
  }

  @Override
  public OffsetStorageReader offsetStorageReader() {
    return this;
  }

  @Override
  public <T> Map<String, Object> offset(Map<String, T> partition) {
    return offsets.get(partition);
  }

  @Override
  public <T> Map<Map<String, T>, Map<String, Object>> offsets(
      Collection<Map<String, T>> partitions) {
    Map<Map<String, T>, Map<String, Object>> found = new HashMap<>();
    partitions.forEach(partition -> found.put(partition, offset(partition)));
    return found;
  }
}
