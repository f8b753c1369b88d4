package io.iotdbwal.connect;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.task.RunningTask;
import io.iotdbwal.connect.task.Share;
import io.iotdbwal.format.UnsupportedWalException;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Time;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;

/** Publishes a share of the DataNode's regions. */
public final class IoTDBWalSourceTask extends SourceTask {
  private final Disk disk;
  private final Time time;
  private volatile @Nullable RunningTask running;

  public IoTDBWalSourceTask() {
    this(Disk.LOCAL, Time.SYSTEM);
  }

  IoTDBWalSourceTask(Disk disk, Time time) {
    this.disk = disk;
    this.time = time;
  }

  @Override
  public String version() {
    return IoTDBWalSourceConnector.releaseVersion();
  }

  @Override
  public void start(Map<String, String> props) {
    ConnectorConfig config = new ConnectorConfig(props);
    try {
      running = new RunningTask(config, Share.of(props), context.offsetStorageReader(), disk, time);
    } catch (IOException | UnsupportedWalException e) {
      throw IoTDBWalSourceConnector.cannotStart(e);
    }
  }

  @Override
  public @Nullable List<SourceRecord> poll() throws InterruptedException {
    RunningTask task = running;
    List<SourceRecord> records = task == null ? List.of() : task.poll();
    return records.isEmpty() ? null : records;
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
