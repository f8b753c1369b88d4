package io.iotdbwal.sandbox.bench;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.task.RunningTask;
import io.iotdbwal.connect.task.TaskAssignment;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.OpenFile;
import io.iotdbwal.io.Platform;
import io.iotdbwal.io.Threads;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.sandbox.SandboxException;
import io.iotdbwal.sandbox.Wait;
import io.iotdbwal.sandbox.bench.Pipeline.Source;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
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
  private final Map<Path, Long> bytesRead = new ConcurrentHashMap<>();
  private final Tally tally = new Tally();
  private final Map<String, String> config;
  private final String topic;

  private Restart(String name, Backlog backlog) {
    config = Pipeline.shipped(Source.ROW).config(name, backlog);
    // A whole batch could reach into the next file.
    config.put("max.batch.size", "1");
    topic = backlog.workload().topic(name);
  }

  static void run(Rig rig) {
    Backlog usual = rig.usual();
    Backlog tenfold = usual.repeated(10);
    Restart restart = new Restart(rig.newName(), tenfold);
    int files = Backlog.sealed(tenfold.region()).size();
    long rows = usual.expected().rows();
    try {
      String node = DataNode.open(Disk.LOCAL, tenfold.dataNode(), List.of()).identity();
      Map<String, String> partition = Map.of("wal", node + "/" + tenfold.region().getFileName());
      // The last of the ten copies is read in two lives, and must add up to the workload.
      restart.stored.put(partition, Map.of("v", 1L, "file", files * 9L / 10, "entry", 0L));
      RunningTask first = restart.start();
      restart.publish(first, rows / 2 + 50);
      first.stop();

      restart.bytesRead.clear();
      long start = System.nanoTime();
      RunningTask second = restart.start();
      restart.publish(second, restart.tally.rows() + 1);
      double millis = (System.nanoTime() - start) / 1e6;
      Map<Path, Long> read = Map.copyOf(restart.bytesRead);
      restart.publish(second, rows);
      second.stop();
      restart.tally.require(usual.expected(), "The restart");

      rig.report.line("A restart 95%% into the tenfold backlog, which has %d files:", files);
      rig.report.line("  first row after %.0f ms, with %d file(s) read", millis, read.size());
      read.forEach(
          (file, bytes) ->
              rig.report.line(
                  "  %s: %.1f MB read of %.1f MB",
                  file.getFileName(), bytes / 1e6, size(tenfold, file) / 1e6));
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

  /** The slot may have let go of its link by now. */
  private static long size(Backlog backlog, Path file) {
    return backlog.region().resolve(file.getFileName()).toFile().length();
  }

  private RunningTask start() throws IOException {
    Disk disk =
        observed(
            Disk.class,
            Disk.LOCAL,
            (method, args, result) ->
                result instanceof OpenFile file ? counted((Path) args[0], file) : result);
    return new RunningTask(
        new ConnectorConfig(config),
        new TaskAssignment(0, 1),
        this,
        new Platform(disk, Time.SYSTEM, Threads.SYSTEM));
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
      if (System.nanoTime() - start > Wait.PATIENCE.toNanos()) {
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

  private OpenFile counted(Path path, OpenFile file) {
    return observed(
        OpenFile.class,
        file,
        (method, args, result) -> {
          if (method.getName().equals("read") && result instanceof Integer count && count > 0) {
            bytesRead.merge(path, (long) count, Long::sum);
          }
          return result;
        });
  }

  private static <T> T observed(Class<T> type, T target, Observer observer) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, args) -> {
              try {
                return observer.after(method, args, method.invoke(target, args));
              } catch (InvocationTargetException e) {
                throw e.getTargetException();
              }
            }));
  }

  private interface Observer {
    @Nullable Object after(Method method, Object[] args, @Nullable Object result);
  }
}
