package io.iotdbwal.sandbox.bench;

import io.iotdbwal.sandbox.ConnectWorker;
import io.iotdbwal.sandbox.SandboxException;
import java.time.Duration;
import java.util.List;

/** Sends a backlog through a worker to Kafka. */
final class ConnectRun {
  private ConnectRun() {}

  static Delivery.Checked run(Rig rig, ConnectWorker worker, Pipeline pipeline, Backlog backlog) {
    return run(rig, worker, pipeline, backlog, () -> {});
  }

  /** Calls {@code caughtUp} when all is in Kafka and the connector still runs. */
  static Delivery.Checked run(
      Rig rig, ConnectWorker worker, Pipeline pipeline, Backlog backlog, Runnable caughtUp) {
    String name = rig.newName();
    try (Topic topic = new Topic(rig.broker(), backlog.workload().topic(name))) {
      Duration before = cpu(worker);
      worker.rest().put(name, pipeline.config(name, backlog));
      topic.awaitRecords(pipeline.records(backlog), () -> requireHealthy(worker, name));
      Duration cpu = cpu(worker).minus(before);
      caughtUp.run();
      remove(worker, name);
      Delivery.Checked result =
          topic.drainInto(new Delivery()).check(backlog.expected(), pipeline.label());
      rig.report.progress(
          "%s: %,d rows at %,.0f a second, in %.1f s of the worker's CPU",
          pipeline.label(), backlog.expected().rows(), result.rate(), cpu.toMillis() / 1000.0);
      return result;
    }
  }

  static Duration cpu(ConnectWorker worker) {
    return worker
        .process()
        .handle()
        .info()
        .totalCpuDuration()
        .orElseThrow(() -> new SandboxException("Cannot read the worker's CPU time"));
  }

  static void remove(ConnectWorker worker, String connector) {
    requireHealthy(worker, connector);
    worker.rest().stop(connector);
    worker.rest().delete(connector);
  }

  private static void requireHealthy(ConnectWorker worker, String connector) {
    worker.process().requireRunning();
    List<String> failures = worker.rest().failures(connector);
    if (!failures.isEmpty()) {
      throw new SandboxException("The connector failed: " + failures.get(0));
    }
  }
}
