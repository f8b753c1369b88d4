package io.iotdbwal.compat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.connect.IoTDBWalSourceConnector;
import io.iotdbwal.connect.IoTDBWalSourceTask;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceConnectorContext;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/** Runs the connector and its tasks as a Connect worker does, but polls only when it is told to. */
final class Worker implements AutoCloseable {
  static final String CONNECTOR_NAME = "compat";

  private final SourceConnector connector = new IoTDBWalSourceConnector();
  private final List<SourceTask> tasks = new ArrayList<>();

  /** Starts on the DataNode folder in {@code root}. */
  Worker(Path root, JsonNode config, OffsetStorageReader store) {
    Map<String, String> settings = new HashMap<>();
    config.forEachEntry((key, value) -> settings.put(key, value.asText()));
    settings.put("name", CONNECTOR_NAME);
    settings.put("iotdb.datanode.dir", root.resolve("datanode").toString());
    try {
      connector.initialize(new Context(settings, store));
      connector.start(settings);
      for (Map<String, String> own : connector.taskConfigs(config.path("tasks.max").asInt(1))) {
        SourceTask task = new IoTDBWalSourceTask();
        tasks.add(task);
        task.initialize(new Context(own, store));
        task.start(own);
      }
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Polls each task once, and acknowledges the records. It stores no offset. */
  List<SourceRecord> poll() throws InterruptedException {
    List<SourceRecord> all = new ArrayList<>();
    for (SourceTask task : tasks) {
      List<SourceRecord> records = task.poll();
      for (SourceRecord record : records == null ? List.<SourceRecord>of() : records) {
        all.add(record);
        task.commitRecord(record, null);
      }
    }
    return all;
  }

  @Override
  public void close() {
    tasks.forEach(SourceTask::stop);
    connector.stop();
  }

  private record Context(Map<String, String> configs, OffsetStorageReader offsetStorageReader)
      implements SourceConnectorContext, SourceTaskContext {
    @Override
    public void requestTaskReconfiguration() {
      throw new AssertionError("The connector asked for new tasks");
    }

    @Override
    public void raiseError(Exception e) {
      throw new AssertionError("The connector failed", e);
    }
  }
}
