package io.iotdbwal.connect;

import io.iotdbwal.catalog.CatalogFeed;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.task.OutOfMemory;
import io.iotdbwal.connect.task.RunningTask;
import io.iotdbwal.connect.task.TaskAssignment;
import io.iotdbwal.connection.Connection;
import io.iotdbwal.connection.ConnectionSettings;
import io.iotdbwal.format.UnsupportedWalException;
import io.iotdbwal.io.Platform;
import io.iotdbwal.node.SetupException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;

/** Publishes a share of the DataNode's regions. */
public final class IoTDBWalSourceTask extends SourceTask {
  private final Platform platform;
  private final BiFunction<ConnectionSettings, String, Connection> opener;
  private final @Nullable CatalogFeed catalog;
  private volatile @Nullable RunningTask running;

  public IoTDBWalSourceTask() {
    this(Platform.SYSTEM, Connection::open, null);
  }

  IoTDBWalSourceTask(
      Platform platform,
      BiFunction<ConnectionSettings, String, Connection> opener,
      @Nullable CatalogFeed catalog) {
    this.opener = opener;
    this.platform = platform;
    this.catalog = catalog;
  }

  @Override
  public String version() {
    return IoTDBWalSourceConnector.releaseVersion();
  }

  @Override
  public void start(Map<String, String> props) {
    ConnectorConfig config = new ConnectorConfig(props);
    try {
      running =
          new RunningTask(
              config,
              TaskAssignment.of(props),
              context.offsetStorageReader(),
              platform,
              opener,
              catalog);
    } catch (IOException | SetupException | UnsupportedWalException e) {
      throw IoTDBWalSourceConnector.cannotStart(e);
    }
  }

  @Override
  public @Nullable List<SourceRecord> poll() throws InterruptedException {
    RunningTask task = running;
    try {
      List<SourceRecord> records = task == null ? List.of() : task.poll();
      return records.isEmpty() ? null : records;
    } catch (OutOfMemoryError e) {
      throw OutOfMemory.explain(e);
    }
  }

  @Override
  public void commitRecord(SourceRecord record, @Nullable RecordMetadata metadata) {
    RunningTask task = running;
    if (task != null) {
      task.acknowledged(record);
    }
  }

  @Override
  public void stop() {
    RunningTask task = running;
    running = null;
    if (task != null) {
      task.stop();
    }
  }
}
