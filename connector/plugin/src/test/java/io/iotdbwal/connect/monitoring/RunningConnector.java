package io.iotdbwal.connect.monitoring;

import io.iotdbwal.connect.IoTDBWalSourceConnector;
import io.iotdbwal.connect.SilentPort;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import org.apache.kafka.common.metrics.Gauge;
import org.apache.kafka.common.metrics.JmxReporter;
import org.apache.kafka.common.metrics.KafkaMetricsContext;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.connect.source.SourceConnectorContext;
import org.apache.kafka.connect.source.SourceTask;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/** The real connector and its task at their first start, with the beans of a worker. */
final class RunningConnector implements AutoCloseable {
  private final IoTDBWalSourceConnector connector = new IoTDBWalSourceConnector();
  private final Metrics workerMetrics = new Metrics();
  private final SilentPort silent = new SilentPort();
  private final SourceTask task;

  RunningConnector(String name, Path dataNode) throws ReflectiveOperationException {
    String connectorClass = IoTDBWalSourceConnector.class.getName();
    Map<String, String> config =
        Map.of(
            "name",
            name,
            "connector.class",
            connectorClass,
            "iotdb.datanode.dir",
            dataNode.toString(),
            "iotdb.node.urls",
            silent.address(),
            "iotdb.user",
            "reader",
            "iotdb.password",
            "secret");
    connector.initialize(new FirstStart(config));
    connector.start(config);
    Map<String, String> taskConfig = connector.taskConfigs(1).get(0);
    task = (SourceTask) connector.taskClass().getConstructor().newInstance();
    task.initialize(new FirstStart(taskConfig));
    task.start(taskConfig);

    // Kafka's own reporter names and quotes these beans as it does in a worker.
    JmxReporter reporter = new JmxReporter();
    reporter.contextChange(new KafkaMetricsContext("kafka.connect"));
    workerMetrics.addReporter(reporter);
    report("connector-metrics", "status", "running", "connector", name);
    report("connector-metrics", "connector-class", connectorClass, "connector", name);
    report("connector-metrics", "connector-type", "source", "connector", name);
    report("connector-task-metrics", "status", "running", "connector", name, "task", "0");
    String[] ofTask = {"connector", name, "task", "0"};
    report("connector-task-metrics", "offset-commit-failure-percentage", 0.25, ofTask);
    report("connector-task-metrics", "offset-commit-success-percentage", 0.75, ofTask);
    report("source-task-metrics", "source-record-active-count", 7.0, ofTask);
    report("source-task-metrics", "source-record-active-count-max", 9.0, ofTask);
    String[] ofWorker = {"client-id", "connect-127.0.0.1:8083"};
    report("connect-coordinator-metrics", "last-heartbeat-seconds-ago", 2.0, ofWorker);
    report("connect-coordinator-metrics", "last-rebalance-seconds-ago", 60.0, ofWorker);
    report("connect-metrics", "connection-count", 3.0, ofWorker);
  }

  void poll() throws InterruptedException {
    task.poll();
  }

  @Override
  public void close() {
    task.stop();
    connector.stop();
    workerMetrics.close();
    silent.close();
  }

  private <T> void report(String group, String attribute, T value, String... tags) {
    Gauge<T> gauge = (config, now) -> value;
    workerMetrics.addMetric(workerMetrics.metricName(attribute, group, "", tags), gauge);
  }

  private record FirstStart(Map<String, String> configs)
      implements SourceConnectorContext, SourceTaskContext, OffsetStorageReader {
    @Override
    public OffsetStorageReader offsetStorageReader() {
      return this;
    }

    @Override
    public <T> Map<String, Object> offset(Map<String, T> partition) {
      return null;
    }

    @Override
    public <T> Map<Map<String, T>, Map<String, Object>> offsets(
        Collection<Map<String, T>> partitions) {
      return Map.of();
    }

    @Override
    public void requestTaskReconfiguration() {}

    @Override
    public void raiseError(Exception e) {
      throw new AssertionError(e);
    }
  }
}
