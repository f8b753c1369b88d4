package io.iotdbwal.bench;

import io.iotdbwal.testing.servers.Checkout;
import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.PostgresServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** A PostgreSQL server and a worker with both sinks, on which each run is timed and checked. */
final class SinkRig implements AutoCloseable {
  final ConnectWorker worker;
  private final Rig rig;
  private final PostgresServer postgres;

  /** Fails before it starts anything if PostgreSQL is not installed, or Debezium is not built. */
  SinkRig(Rig rig) {
    this.rig = rig;
    postgres = rig.sandbox.postgres();
    Path debezium = Checkout.thirdParty("debezium", "plugins");
    rig.report.progress("Starting PostgreSQL");
    // Commits stay synchronous. No run is long enough to start a checkpoint.
    postgres
        .setting("shared_buffers", "1GB")
        .setting("max_wal_size", "8GB")
        .setting("checkpoint_timeout", "1h")
        .setting("track_commit_timestamp", "on")
        .start();
    worker = rig.unstartedWorker("2g").withSink().plugin(debezium).start().awaitReady();
    postgres.awaitReady();
  }

  /** Rows a second into an empty table. */
  double insert(SinkSetup sink) {
    try (SinkDatabase database = new SinkDatabase(postgres, rig.newName())) {
      database.execute(sink.preparation());
      return rate(sink, write(sink, database));
    }
  }

  /** Rows a second into a table that has them all already. */
  double overwrite(SinkSetup sink) {
    try (SinkDatabase database = new SinkDatabase(postgres, rig.newName())) {
      database.execute(sink.preparation());
      CommitTimes first = write(sink, database);
      database.execute(sink.rewind());
      CommitTimes second = write(sink, database);
      second.requireAfter(first.last(), sink.label());
      return rate(sink, second);
    }
  }

  @Override
  public void close() {
    worker.process().kill();
    postgres.stop();
  }

  private CommitTimes write(SinkSetup sink, SinkDatabase database) {
    String name = rig.newName();
    Map<String, String> config = new HashMap<>(sink.config(database.login));
    config.put("name", name);
    Duration before = ConnectRun.cpu(worker);
    worker.rest().put(name, config);
    sink.input().awaitReadBy(worker, name);
    Duration cpu = ConnectRun.cpu(worker).minus(before);
    ConnectRun.remove(worker, name);
    CommitTimes times = database.check(sink);
    rig.report.progress(
        "%s: %,d rows at %,.0f a second, in %.1f s of the worker's CPU",
        sink.label(),
        sink.input().backlog.expected().rows(),
        rate(sink, times),
        cpu.toMillis() / 1000.0);
    return times;
  }

  private static double rate(SinkSetup sink, CommitTimes times) {
    return sink.input().backlog.expected().rows() * times.sharePerSecond(sink.label());
  }
}
