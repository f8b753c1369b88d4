package io.iotdbwal.sink;

import java.time.InstantSource;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.jspecify.annotations.Nullable;

/** The task of {@link IoTDBJdbcSinkConnector}. */
public final class IoTDBJdbcSinkTask extends SinkTask {
  private @Nullable RunningSink sink;

  @Override
  public String version() {
    return IoTDBJdbcSinkConnector.releaseVersion();
  }

  @Override
  public void start(Map<String, String> settings) {
    sink = new RunningSink(new SinkConfig(settings), context, InstantSource.system());
  }

  @Override
  public void open(Collection<TopicPartition> partitions) {
    Objects.requireNonNull(sink).assign(partitions);
  }

  @Override
  public void put(Collection<SinkRecord> records) {
    Objects.requireNonNull(sink).put(records);
  }

  @Override
  public Map<TopicPartition, OffsetAndMetadata> preCommit(
      Map<TopicPartition, OffsetAndMetadata> consumed) {
    return Objects.requireNonNull(sink).committable(consumed);
  }

  @Override
  public void close(Collection<TopicPartition> partitions) {
    Objects.requireNonNull(sink).revoke(partitions);
  }

  @Override
  public void stop() {
    if (sink != null) {
      sink.close();
    }
  }
}
