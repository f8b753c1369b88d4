package io.iotdbwal.bench;

import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.JavaProcess;
import io.iotdbwal.testing.servers.SandboxException;
import java.time.Duration;

/** Sends a backlog through a worker to Kafka. */
final class ConnectRun {
  private ConnectRun() {}

  static Delivery.Checked run(
      Rig rig, ConnectWorker worker, ConnectorSetup setup, RecordedBacklog backlog) {
    return run(rig, worker, setup, backlog, () -> {});
  }

  /** Calls {@code caughtUp} when all is in Kafka and the connector still runs. */
  static Delivery.Checked run(
      Rig rig,
      ConnectWorker worker,
      ConnectorSetup setup,
      RecordedBacklog backlog,
      Runnable caughtUp) {
    String name = rig.newName();
    try (Topic topic = new Topic(rig.broker(), backlog.workload().topic(name))) {
      Duration before = cpu(worker);
      Duration brokerBefore = cpu(rig.broker().process());
      worker.rest().put(name, setup.config(name, backlog));
      topic.awaitRecords(setup.records(backlog), () -> worker.requireHealthy(name));
      Duration cpu = cpu(worker).minus(before);
      Duration brokerCpu = cpu(rig.broker().process()).minus(brokerBefore);
      caughtUp.run();
      remove(worker, name);
      Delivery.Checked result =
          topic.drainInto(new Delivery()).check(backlog.expected(), setup.label());
      rig.report.progress(
          "%s: %,d rows at %,.0f a second, in %.1f s of the worker's CPU and %.1f s of the broker's",
          setup.label(),
          backlog.expected().rows(),
          result.rate(),
          cpu.toMillis() / 1000.0,
          brokerCpu.toMillis() / 1000.0);
      return result;
    }
  }

  static Duration cpu(ConnectWorker worker) {
    return cpu(worker.process());
  }

  private static Duration cpu(JavaProcess process) {
    return process
        .handle()
        .info()
        .totalCpuDuration()
        .orElseThrow(() -> new SandboxException("Cannot read a server's CPU time"));
  }

  static void remove(ConnectWorker worker, String connector) {
    worker.requireHealthy(connector);
    worker.rest().stop(connector);
    worker.rest().delete(connector);
  }
}
