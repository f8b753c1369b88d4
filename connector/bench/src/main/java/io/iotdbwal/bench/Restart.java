package io.iotdbwal.bench;

import io.iotdbwal.bench.ConnectorSetup.Source;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.task.RunningTask;
import io.iotdbwal.connect.task.TaskAssignment;
import io.iotdbwal.connection.Connection;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Platform;
import io.iotdbwal.io.Threads;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.testing.FaultyDisk;
import io.iotdbwal.testing.servers.SandboxException;
import io.iotdbwal.testing.servers.Wait;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;

/**
 * What a task reads between a restart deep in the tenfold backlog and its first row. The task runs
 * in this JVM, where its file access can be counted.
 */
final class Restart implements OffsetStorageReader {
  private final Map<Map<String, ?>, Map<String, Object>> stored = new ConcurrentHashMap<>();
  private final FaultyDisk disk = new FaultyDisk();
  private final Tally tally = new Tally();
  private final Map<String, String> config;
  private final String topic;

  private Restart(String name, RecordedBacklog backlog) {
    config =
        ConnectorSetup.shipped(Source.ROW)
            .withConverter(ShippedSettings.STREAMING_CONVERTER)
            .config(name, backlog);
    // A whole batch could reach into the next file.
    config.put("max.batch.size", "1");
    topic = backlog.workload().topic(name);
  }

  static void run(Rig rig) {
    RecordedBacklog usual = rig.usual();
    RecordedBacklog tenfold = usual.repeated(10);
    Restart restart = new Restart(rig.newName(), tenfold);
    int files = RecordedBacklog.sealed(tenfold.region()).size();
    long rows = usual.expected().rows();
    try {
      String node = DataNode.open(Disk.LOCAL, tenfold.dataNode(), List.of()).identity();
      Map<String, String> partition = Map.of("wal", node + "/" + tenfold.region().getFileName());
      // The last of the ten copies is read by two tasks in turn, and must add up to the workload.
      restart.stored.put(partition, Map.of("v", 1L, "file", files * 9L / 10, "entry", 0L));
      RunningTask first = restart.start();
      restart.publish(first, rows / 2 + 50);
      first.stop();

      restart.disk.takeBytesRead();
      long start = System.nanoTime();
      RunningTask second = restart.start();
      restart.publish(second, restart.tally.rows() + 1);
      double millis = (System.nanoTime() - start) / 1e6;
      Map<Long, Long> read = restart.disk.takeBytesRead();
      restart.publish(second, rows);
      second.stop();
      restart.tally.require(usual.expected(), "The restart");

      rig.report.line("A restart 95%% into the tenfold backlog, which has %d files:", files);
      rig.report.line("  first row after %.0f ms, with %d file(s) read", millis, read.size());
      for (WalFileName name : RecordedBacklog.names(tenfold.region())) {
        Long bytes = read.get(name.version());
        if (bytes != null) {
          rig.report.line(
              "  %s: %.1f MB read of %.1f MB",
              name, bytes / 1e6, RecordedBacklog.size(tenfold.region(), name) / 1e6);
        }
      }
    } catch (IOException | InterruptedException e) {
      throw new SandboxException("The restart failed", e);
    }
  }

  @Override
  public <T> @Nullable Map<String, Object> offset(Map<String, T> partition) {
    return stored.get(partition);
  }

  @Override
  public <T> Map<Map<String, T>, Map<String, Object>> offsets(
      Collection<Map<String, T>> partitions) {
    Map<Map<String, T>, Map<String, Object>> offsets = new HashMap<>();
    partitions.forEach(partition -> offsets.put(partition, stored.get(partition)));
    return offsets;
  }

  private RunningTask start() throws IOException {
    return new RunningTask(
        new ConnectorConfig(config),
        new TaskAssignment(0, 1),
        this,
        new Platform(disk, Time.SYSTEM, Threads.SYSTEM),
        Connection::open,
        null);
  }

  /** Polls until so many rows are tallied, then stores the last offsets as a worker would. */
  private void publish(RunningTask task, long rows) throws InterruptedException {
    Map<Map<String, ?>, Map<String, ?>> last = new HashMap<>();
    long start = System.nanoTime();
    while (tally.rows() < rows) {
      for (SourceRecord record : task.poll()) {
        task.acknowledged(record);
        last.put(record.sourcePartition(), record.sourceOffset());
        if (record.topic().equals(topic)) {
          add((Struct) record.value());
        }
      }
      if (System.nanoTime() - start > Wait.TIMEOUT.toNanos()) {
        throw new SandboxException("The restarted task stays at " + tally.rows() + " rows");
      }
    }
    last.forEach((partition, offset) -> stored.put(partition, new HashMap<>(offset)));
  }

  private void add(Struct row) {
    long key = tally.row(row.getString("device"), row.getInt64("time"));
    Struct values = row.getStruct("values");
    for (Field field : values.schema().fields()) {
      tally.add(Tally.cell(key, field.name().hashCode(), (Double) values.get(field)));
    }
  }
}
