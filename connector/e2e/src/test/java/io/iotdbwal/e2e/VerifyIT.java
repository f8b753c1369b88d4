package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iotdbwal.e2e.Rows.Device;
import io.iotdbwal.e2e.Rows.Row;
import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.IotdbNode;
import io.iotdbwal.testing.servers.JavaProcess;
import io.iotdbwal.testing.servers.JsonText;
import io.iotdbwal.testing.servers.TopicReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The {@code verify} command on a live system, with and without faults. */
@ExtendWith(EndToEnd.class)
class VerifyIT {
  /** In a partition that the writer leaves alone. */
  private static final long MISSING = Plant.time(5, 1);

  private static final long DELETED = Plant.time(5, 2);
  private static final long CHANGED = Plant.time(5, 3);
  private static final long EXTRA = Plant.time(5, 4);

  @Test
  void findsEachPlantedDifferenceAmidWritesAndRepairsThem(Scenario s) throws Exception {
    ResyncRig rig = rig(s, "snapshot.mode", "no_data");
    rig.writer.flushes(false);
    Device tree = rig.plant.devices(false).get(0);
    Device table = rig.plant.devices(true).get(0);
    rig.startWithoutHistory(10);
    rig.plant.insertBySql(row(tree, DELETED, "to be deleted"));
    rig.catchUp();

    rig.pipeline.rest().stop(rig.pipeline.connector);
    // The files that were live at the stop are in the slot.
    rig.writer.fill(40);
    rig.plant.insertBySql(row(table, MISSING, "never published"));
    rig.plant.delete(tree, DELETED, DELETED);
    rig.writer.fill(40);
    rig.plant.flushAwayWal();
    rig.plant.insertBySql(row(tree, CHANGED, "original"));
    replaceInWal(s.node, s.database, "original", "orIginal");
    publishCopyOfAnInsert(s, EXTRA);
    rig.resume();

    String[] planted = {"--from", String.valueOf(MISSING)};
    assertThat(VerifyRun.json(s, rig.pipeline, planted).exits(3).examples())
        .containsExactlyInAnyOrder(
            "missing " + MISSING + " n",
            "missing " + MISSING + " note",
            "extra " + DELETED + " n",
            "extra " + DELETED + " note",
            "changed " + CHANGED + " note",
            "extra " + EXTRA + " n",
            "extra " + EXTRA + " note");

    // A resync takes what is not flushed from the log, which has the changed byte.
    rig.plant.flush();
    VerifyRun repair = VerifyRun.json(s, rig.pipeline, "--repair").exits(3);
    assertThat(repair.outcomes().get("missing")).isGreaterThan(100);
    awaitRequests(rig, repair);

    assertThat(VerifyRun.text(s, rig.pipeline).exits(0).output())
        .contains("Equal: Kafka matches IoTDB in")
        .doesNotContain(s.node.cluster().reader().password());
    rig.catchUp();
  }

  @Test
  @Tag("faults")
  void twentyRunsUnderOverwritesAndDeletesAreEqual(Scenario s) {
    ResyncRig rig = rig(s);
    rig.writeHistory(200);
    rig.pipeline.start();
    rig.awaitCompleted("initial", Plant.REGIONS);
    rig.writer.start();
    long cells = 0;
    int scans = 0;
    try (HotCells hot = new HotCells(s.node, s.database)) {
      for (int run = 0; run < 20; run++) {
        JsonNode result = VerifyRun.json(s, rig.pipeline).exits(0).result();
        cells += result.required("equal").asLong();
        scans += result.required("scans").asInt();
        rig.writer.requireHealthy();
      }
      assertThat(cells).isGreaterThan(20 * 8000);
      s.report("runs", 20, "cells", cells, "scans", scans, "hot statements", hot.stop());
    }
    rig.catchUp();
  }

  @Test
  @Tag("faults")
  void writesThatIotdbHoldsBackFromItsLogAreNoDifference(Scenario s) {
    IotdbNode node = s.ownNode("wal_mode", "ASYNC");
    Pipeline pipeline = VerifyRun.on(s, s.name, node).start();
    try (HotCells hot = new HotCells(node, s.database)) {
      await("some writes").until(() -> hot.statements() > 100);

      assertThat(VerifyRun.text(s, pipeline, "--timeout", "8").exits(4).output())
          .contains("wal_async_mode_fsync_delay_in_ms");
      // These times are written once, so only the writes after them show that the log is late.
      assertThat(
              VerifyRun.text(s, pipeline, "--timeout=8", "--from=1000", "--to=1003")
                  .exits(4)
                  .output())
          .contains("wal_async_mode_fsync_delay_in_ms");
      hot.stop();
    }
    VerifyRun.text(s, pipeline).exits(0);
  }

  /** Writes that change nothing hold the log back, and no query shows them. */
  @Test
  @Tag("faults")
  void aShortDelayRulesOutALogThatIsHeldBackUnseen(Scenario s) {
    IotdbNode node = s.ownNode("wal_mode", "ASYNC");
    Pipeline pipeline = VerifyRun.on(s, s.name, node).start();
    String insert = "INSERT INTO " + s.database + ".d(time, up) VALUES (%d, true)";
    try (IotdbClient tree = node.tree()) {
      tree.execute(insert.formatted(0));
      VerifyRun.text(s, pipeline).exits(0);
      Supplier<VerifyRun> amidWrites =
          () -> {
            JavaProcess verify = VerifyRun.start(s, pipeline);
            await("verify to end")
                .until(
                    () -> {
                      tree.execute(insert.formatted(0));
                      return !verify.isRunning();
                    });
            return VerifyRun.of(verify);
          };
      tree.execute(insert.formatted(1));
      VerifyRun first = amidWrites.get();
      // A pause of a second on a busy machine lets the row into the log.
      assertThat(first.output())
          .containsAnyOf("Unless wal_async_mode_fsync_delay_in_ms is 1", "Equal: Kafka");
      s.report("exit under the default delay", first.exit());

      tree.execute("SET CONFIGURATION 'wal_async_mode_fsync_delay_in_ms'='1'");

      amidWrites.get().exits(0);
    }
  }

  @Test
  @Tag("faults")
  void repairSaysWhatADeviceFilterKeepsItFromClearing(Scenario s) {
    Pipeline pipeline = VerifyRun.connect(s, s.pipeline("device.exclude.list", "secret")).start();
    try (IotdbClient tree = s.node.tree()) {
      tree.execute("INSERT INTO " + s.database + ".d(time, v) VALUES (1, 1)");
    }
    VerifyRun.text(s, pipeline).exits(0);
    publishCopyOfAnInsert(s, 2);

    assertThat(VerifyRun.text(s, pipeline, "--repair").exits(3).output())
        .contains("a clear covers only the devices that IoTDB still has");
  }

  @Test
  @Tag("faults")
  void aDropThatIsOnItsWayIsNoDifference(Scenario s) {
    Pipeline pipeline = VerifyRun.connect(s, s.pipeline()).start();
    try (IotdbClient tree = s.node.tree()) {
      tree.execute("INSERT INTO " + s.database + ".d(time, v) VALUES (1, 1), (2, 1)");
      VerifyRun.text(s, pipeline).exits(0);
      tree.execute("DROP DATABASE " + s.database);
    }

    assertThat(VerifyRun.json(s, pipeline).exits(0).outcomes()).isEmpty();
  }

  @Test
  @Tag("faults")
  void whatRetentionDeletedIsUncheckedUntilItIsSentAgain(Scenario s) throws Exception {
    ResyncRig rig = rig(s);
    rig.startWithoutHistory(10);
    rig.catchUp();
    try (Admin admin = s.broker.admin()) {
      Map<TopicPartition, RecordsToDelete> all = new HashMap<>();
      for (int partition = 0; partition < 3; partition++) {
        all.put(
            new TopicPartition(s.name + "." + s.database, partition),
            RecordsToDelete.beforeOffset(-1));
      }
      admin.deleteRecords(all).all().get();
    }
    rig.plant.insertBySql(row(rig.plant.devices(false).get(0), MISSING, "retained"));

    VerifyRun all = VerifyRun.json(s, rig.pipeline).exits(4);
    assertThat(all.outcomes()).containsOnlyKeys("equal", "not_retained");
    assertThat(VerifyRun.text(s, rig.pipeline).exits(4).output()).contains("Kafka's retention");
    VerifyRun.json(s, rig.pipeline, "--from", String.valueOf(MISSING)).exits(0);
    VerifyRun.json(s, rig.pipeline, "--database", s.name.toUpperCase(Locale.ROOT)).exits(0);

    VerifyRun vouched = VerifyRun.json(s, rig.pipeline, "--retained-from=0", "--repair").exits(3);
    assertThat(vouched.outcomes()).containsEntry("missing", all.outcomes().get("not_retained"));
    awaitRequests(rig, vouched);
    VerifyRun.json(s, rig.pipeline).exits(0);
  }

  @Test
  @Tag("faults")
  void aStoppedConnectorOrIotdbLeavesCellsUnchecked(Scenario s) {
    ResyncRig rig = rig(s);
    rig.startWithoutHistory(10);
    rig.catchUp();
    rig.pipeline.rest().stop(rig.pipeline.connector);
    rig.writer.run(2);

    assertThat(VerifyRun.text(s, rig.pipeline, "--timeout", "3").exits(4).output())
        .contains("caught up with region \"" + s.database + "-", "Not fully checked");

    JavaProcess waiting = VerifyRun.start(s, rig.pipeline, "--json");
    waiting.await("to wait for the connector", () -> waiting.log().contains("Waiting"));
    s.node.process().stop();
    s.worker.process().stop();
    // The heartbeats that let the second scan begin need the log's rows to differ still.
    publishCopyOfAnInsert(s, EXTRA);
    s.worker.start().awaitReady();
    rig.pipeline.rest().resume(rig.pipeline.connector);

    VerifyRun lost = VerifyRun.of(waiting).exits(4);
    assertThat(lost.result().required("problems").toString()).contains("connection to IoTDB");
    assertThat(lost.outcomes()).containsKey("unsettled").doesNotContainKeys("extra", "missing");
    assertThat(VerifyRun.text(s, rig.pipeline).exits(2).output()).contains("Cannot reach IoTDB");
    rig.plant.restart();
  }

  @Test
  @Tag("faults")
  void iotdbKilledInTheMiddleOfAScanLeavesTheRestUnchecked(Scenario s) {
    Pipeline pipeline = VerifyRun.connect(s, s.pipeline()).start();
    int devices = 1500;
    JavaProcess verify;
    try (IotdbClient tree = s.node.tree()) {
      // Devices with different measurements take a query each.
      for (int i = 0; i < devices; i++) {
        tree.execute("INSERT INTO %s.d%s(time, v%2$s) VALUES (1, 1)".formatted(s.database, i));
      }
      verify = VerifyRun.start(s, pipeline, "--json");
      verify.await(
          "to scan", () -> tree.query("SHOW QUERIES").toString().contains("ALIGN BY DEVICE"));
      s.node.process().kill();
    }

    VerifyRun run = VerifyRun.of(verify).exits(4);
    assertThat(run.result().required("problems").toString())
        .contains("connection to IoTDB was lost", "did not return all of");
    assertThat(run.outcomes().keySet()).contains("not_read").isSubsetOf("not_read", "equal");
    assertThat(run.outcomes().values().stream().mapToLong(n -> n).sum()).isEqualTo(devices);
  }

  private static ResyncRig rig(Scenario s, String... settings) {
    ResyncRig rig = new ResyncRig(s, settings);
    VerifyRun.connect(s, rig.pipeline).config.remove("snapshot.max.bytes.per.second");
    return rig;
  }

  private static Rows row(Device device, long time, String note) {
    return new Rows(device, List.of(new Row(time, 1, note)));
  }

  private static void awaitRequests(ResyncRig rig, VerifyRun run) {
    Set<String> ids = Set.copyOf(run.result().required("requests").findValuesAsText("id"));
    assertThat(ids).isNotEmpty();
    rig.readUntil(
        "the repairs",
        () ->
            Mirror.texts(rig.mirror.notifications("COMPLETED", "request"), "id").containsAll(ids));
  }

  private static void replaceInWal(IotdbNode node, String database, String text, String other)
      throws IOException {
    int found = 0;
    for (Path file : node.walFiles(database)) {
      int at = new String(Files.readAllBytes(file), ISO_8859_1).indexOf(text);
      if (at >= 0) {
        try (FileChannel wal = FileChannel.open(file, StandardOpenOption.WRITE)) {
          wal.write(ByteBuffer.wrap(other.getBytes(ISO_8859_1)), at);
        }
        found++;
      }
    }
    assertThat(found).as("WAL files with " + text).isOne();
  }

  /** Sends the tree database's first record again, with another time. */
  private static void publishCopyOfAnInsert(Scenario s, long time) {
    List<ConsumerRecord<String, String>> records = new ArrayList<>();
    try (TopicReader reader = s.broker.read(s.name + "\\.root\\..*")) {
      reader.drain(records::add);
    }
    ConsumerRecord<String, String> first = records.get(0);
    String value = ((ObjectNode) JsonText.parse(first.value())).put("time", time).toString();
    Map<String, Object> config = Map.of("bootstrap.servers", s.broker.address());
    try (KafkaProducer<String, String> producer =
        new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      producer.send(new ProducerRecord<>(first.topic(), first.partition(), first.key(), value));
    }
  }
}
