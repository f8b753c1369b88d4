package io.iotdbwal.bench;

import io.iotdbwal.bench.ConnectorSetup.Source;
import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.IotdbNode;
import io.iotdbwal.testing.servers.SandboxException;
import io.iotdbwal.testing.servers.Wait;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** From IoTDB's acknowledgement of a row to its arrival at a consumer, on the live DataNode. */
final class Latency {
  private static final int ROWS_PER_SECOND = 500;
  private static final long GAP_NANOS = 1_000_000_000L / ROWS_PER_SECOND;

  private final Workload workload;
  private final int warmUp;
  private final long[] acknowledged;
  private final long[] received;

  private Latency(Workload workload) {
    this.workload = workload;
    warmUp = workload.inserts() / 2;
    acknowledged = new long[workload.inserts()];
    received = new long[workload.inserts()];
  }

  static void run(Rig rig) {
    int rows = Math.max(2 * ROWS_PER_SECOND, rig.scaled(40 * ROWS_PER_SECOND));
    Workload workload = Workload.singleRows("latency", rows);
    IotdbNode node = rig.iotdb().node(0);
    rig.setWalDelay(1);
    Loader.createDatabase(node, workload);

    String name = rig.newName();
    ConnectorSetup setup = ConnectorSetup.shipped(Source.ROW);
    Map<String, String> config = setup.config(name, node.dataDir());
    config.put("database.include.list", workload.database());
    ConnectWorker worker = rig.worker();
    Latency latency = new Latency(workload);
    try (Topic topic = new Topic(rig.broker(), workload.topic(name))) {
      worker.rest().put(name, config);
      worker.rest().awaitRunning(name);
      rig.report.progress("Writing %d rows a second", ROWS_PER_SECOND);
      CompletableFuture<Void> writer =
          CompletableFuture.runAsync(() -> latency.write(node), job -> new Thread(job).start());
      Delivery delivery = latency.receive(topic, writer);
      writer.join();
      ConnectRun.remove(worker, name);
      topic.drainInto(delivery).check(workload.expected(), "The latency run");
    }
    latency.report(rig.report, setup);
    rig.setWalDelay(Rig.DEFAULT_WAL_DELAY_MILLIS);
  }

  private void write(IotdbNode node) {
    try (Loader loader = new Loader(node, workload)) {
      long due = System.nanoTime();
      for (int row = 0; row < acknowledged.length; row++, due += GAP_NANOS) {
        // Cold servers lag by seconds. Catching up afterwards would measure them at a higher rate.
        due = row <= warmUp ? Math.max(due, System.nanoTime()) : due;
        LockSupport.parkNanos(due - System.nanoTime());
        loader.insert(row);
        acknowledged[row] = System.nanoTime();
      }
    }
  }

  /** Rows arrive in the order of their inserts, which each row's time confirms. */
  private Delivery receive(Topic topic, CompletableFuture<Void> writer) {
    Delivery delivery = new Delivery();
    long movedAt = System.nanoTime();
    int row = 0;
    while (row < received.length && !writer.isCompletedExceptionally()) {
      for (ConsumerRecord<byte[], byte[]> record : topic.poll()) {
        movedAt = System.nanoTime();
        long time = delivery.add(record.timestamp(), record.key(), record.value());
        if (row == received.length || time != workload.time(row, 0)) {
          throw new SandboxException("Row " + row + " of the latency run has the time " + time);
        }
        received[row++] = movedAt;
      }
      if (System.nanoTime() - movedAt > Wait.TIMEOUT.toNanos()) {
        throw new SandboxException("The latency run stays at row " + row);
      }
    }
    return delivery;
  }

  private void report(Report report, ConnectorSetup setup) {
    double[] millis = new double[received.length - warmUp];
    Arrays.setAll(millis, i -> (received[warmUp + i] - acknowledged[warmUp + i]) / 1e6);
    Arrays.sort(millis);
    double seconds = (acknowledged[received.length - 1] - acknowledged[warmUp - 1]) / 1e9;
    report.line("From IoTDB's acknowledgement to a consumer (%s):", setup.label());
    report.line(
        "  p50 %.1f ms, p99 %.1f ms, most %.1f ms, over %,d rows at %.0f a second",
        millis[millis.length / 2],
        millis[millis.length * 99 / 100],
        millis[millis.length - 1],
        millis.length,
        millis.length / seconds);
  }
}
