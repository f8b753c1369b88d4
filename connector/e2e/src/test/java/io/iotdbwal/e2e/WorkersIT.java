package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.servers.ConnectRest;
import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.KafkaRelease;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The plugin on other workers than the one it started on. */
@ExtendWith(EndToEnd.class)
class WorkersIT {
  @Test
  void kafka39Worker(Scenario s) {
    ConnectWorker worker = s.ownWorker().release(KafkaRelease.V3).start().awaitReady();
    assertThat(worker.rest().version()).startsWith("3.9.");
    Pipeline pipeline = s.pipeline(s.name, worker, s.node).start();
    s.write(5, 50);
    pipeline.assertNothingLost(s.database);

    pipeline.rest().pause(s.name);
    s.writeAndFlush(10);
    pipeline.rest().stop(s.name);
    s.write(5, 50);
    pipeline.rest().resume(s.name);

    pipeline.assertNothingLost(s.database);
    pipeline.awaitSlotDrained();
    assertThat(pipeline.received.repeated()).isZero();
    s.report(pipeline.received, "worker", worker.rest().version());
  }

  @Test
  void everyPluginAndTaskReportsTheBuildsVersion(Scenario s) {
    String version = System.getProperty("iotdbwal.version");
    ConnectRest rest = s.pipeline().start().rest();
    new SqlCopy(s.worker, s.name, List.of(DuckDbCopyIT.duckDb(s, s.name)));

    assertThat(rest.call("GET", "/connector-plugins?connectorsOnly=false", ""))
        .filteredOn(it -> it.path("class").asText().contains("iotdbwal"))
        .extracting(it -> it.path("type").asText() + " " + it.path("version").asText())
        .containsExactlyInAnyOrder("source " + version, "sink " + version, "converter " + version);
    for (String connector : List.of(s.name, s.name + "-copy")) {
      assertThat(rest.status(connector).at("/connector/version").asText()).isEqualTo(version);
      assertThat(rest.status(connector).at("/tasks/0/version").asText()).isEqualTo(version);
    }
  }

  /** A symbolic link stands in for the mount that differs from one worker's machine to the next. */
  @Test
  void noFolderOrAnotherNodes(Scenario s) throws IOException {
    Path dir = Files.createDirectories(s.servers.sandbox.dir().resolve(s.name));
    Path mount = Files.createSymbolicLink(dir.resolve("mount"), s.node.dataDir().getParent());
    Pipeline pipeline =
        s.pipeline("iotdb.datanode.dir", mount.resolve("datanode").toString()).start();
    s.write(5, 50);
    pipeline.assertNothingLost(s.database);
    String partition =
        pipeline.rest().offsets(s.name).keySet().stream()
            .filter(key -> key.contains(s.database))
            .findAny()
            .orElseThrow();
    String cluster = partition.substring(0, partition.indexOf('/'));

    Path empty = Files.createDirectory(dir.resolve("empty"));
    assertThat(failureWith(pipeline, mount, empty)).contains(mount.resolve("datanode").toString());

    Path other = Corpus.copy("iotdb-2.0.1-beta/live", dir.resolve("other")).getParent();
    assertThat(failureWith(pipeline, mount, other)).contains(cluster);

    remount(pipeline, mount, s.node.dataDir().getParent());
    s.write(5, 50);
    await("the connector to recover").until(() -> pipeline.rest().failures(s.name).isEmpty());
    pipeline.assertNothingLost(s.database);
    assertThat(pipeline.received.repeated()).isZero();
    s.report(pipeline.received);
  }

  @Test
  @Tag("faults")
  void activeWorkerKilled(Scenario s) {
    List<ConnectWorker> workers = List.of(s.ownWorker().start(), s.ownWorker().start());
    workers.forEach(ConnectWorker::awaitReady);
    Pipeline pipeline = s.pipeline(s.name, workers.get(0), s.node).start();
    // Between the kill and the rebalance no connector may be running, so pin does the linking.
    s.pin(pipeline);
    Load writes =
        s.closeAfter(
            new Load(
                s.node, Duration.ofMillis(20), client -> s.writer.write(client, s.database, 50)));
    Load flushes =
        s.closeAfter(new Load(s.node, Duration.ofSeconds(1), client -> client.execute("FLUSH")));

    int takeovers = 2;
    for (int i = 0; i < takeovers; i++) {
      int before = pipeline.received.distinct();
      pipeline.readUntil("rows to flow", () -> pipeline.received.distinct() > before + 5000);
      int active = taskWorker(pipeline).equals(workers.get(0).id()) ? 0 : 1;
      ConnectWorker survivor = workers.get(1 - active);
      pipeline.follow(survivor);
      workers.get(active).process().kill();
      int sent = s.writer.acknowledged().size();
      pipeline.readUntil(
          "the other worker to take over", () -> pipeline.received.distinct() > sent + 5000);
      assertThat(taskWorker(pipeline)).isEqualTo(survivor.id());
      if (i + 1 < takeovers) {
        workers.get(active).start().awaitReady();
      }
    }
    writes.close();
    flushes.close();

    pipeline.assertNothingLost(s.database);
    pipeline.awaitSlotDrained();
    s.report(pipeline.received, "takeovers", takeovers, "flushes", flushes.succeeded());
  }

  private static String taskWorker(Pipeline pipeline) {
    pipeline.rest().awaitRunning(pipeline.connector);
    return pipeline.rest().status(pipeline.connector).at("/tasks/0/worker_id").asText();
  }

  /** The first line of the failure, which is what an operator reads. */
  private static String failureWith(Pipeline pipeline, Path mount, Path target) throws IOException {
    remount(pipeline, mount, target);
    String trace =
        await("a failure")
            .until(
                () -> pipeline.rest().failures(pipeline.connector), failures -> !failures.isEmpty())
            .get(0);
    return trace.lines().findFirst().orElseThrow();
  }

  private static void remount(Pipeline pipeline, Path mount, Path target) throws IOException {
    pipeline.rest().stop(pipeline.connector);
    Files.delete(mount);
    Files.createSymbolicLink(mount, target);
    pipeline.rest().resume(pipeline.connector);
  }
}
