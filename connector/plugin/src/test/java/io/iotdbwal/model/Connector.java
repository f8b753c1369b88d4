package io.iotdbwal.model;

import io.iotdbwal.connect.TaskRig;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.task.SlotLease;
import io.iotdbwal.connect.task.TaskAssignment;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.slot.Keeper;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotKeeper;
import io.iotdbwal.slot.SlotSettings;
import io.iotdbwal.testing.ManualThreads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;

/** The product under test: the worker's tasks, and {@code pin}. No other class here knows it. */
final class Connector {
  /**
   * The listing interval, a fragment's wait, a near-live file's wait and the longest pause between
   * retries.
   */
  static final long INTERVAL_MILLIS = 1000;

  private static final String NAME = "plant";

  final Jvm worker;
  final Jvm pin;

  private final Setup setup;
  private final Kafka kafka;
  private final List<SourceTask> tasks = new ArrayList<>();
  private SlotLease instance;
  private SlotKeeper pinning;

  Connector(Setup setup, Kafka kafka, Jvm worker, Jvm pin) {
    this.setup = setup;
    this.kafka = kafka;
    this.worker = worker;
    this.pin = pin;
  }

  boolean isRunning() {
    return !tasks.isEmpty();
  }

  /** Only I/O errors may keep the tasks from starting, and then all stay down. */
  void start() throws IOException {
    try {
      if (instance == null) {
        ConnectorConfig config = new ConnectorConfig(settings());
        DataNode node = config.dataNode(worker.disk);
        instance = SlotLease.take(config, node, SlotLease.CONNECTOR_ROLE, worker.platform);
      }
      while (tasks.size() < setup.tasks()) {
        TaskAssignment share = new TaskAssignment(tasks.size(), setup.tasks());
        tasks.add(TaskRig.startTask(worker.platform, share.addTo(settings()), kafka.offsets));
      }
    } catch (ConnectException | IOException | SetupException e) {
      if (!worker.isFailing()) {
        throw e;
      }
      stop();
    }
    worker.jobs.turn(ManualThreads.OUTAGE);
  }

  /** Stores no offset, so this is a crash unless the caller has. */
  void stop() {
    tasks.forEach(SourceTask::stop);
    tasks.clear();
    if (instance != null) {
      instance.end(kafka.offsets, () -> {});
      instance = null;
    }
    kafka.abandonUncommitted();
  }

  /** Polls each task once, and acknowledges its records. */
  List<SourceRecord> poll() throws InterruptedException {
    List<SourceRecord> records = new ArrayList<>();
    for (SourceTask task : tasks) {
      for (SourceRecord record : Objects.requireNonNullElse(task.poll(), List.<SourceRecord>of())) {
        task.commitRecord(record, null);
        records.add(record);
      }
    }
    return records;
  }

  void startPin() throws IOException, InterruptedException {
    if (pinning != null || setup.keepers() != Setup.Keepers.WORKER_AND_PIN) {
      return;
    }
    SlotSettings settings =
        new SlotSettings(NAME, List.of(), setup.slotMaxBytes(), 0, INTERVAL_MILLIS);
    try {
      DataNode node = DataNode.open(pin.disk, WalFolders.DATA_NODE, List.of());
      pinning =
          SlotKeeper.start(Slot.open(pin.disk, node, settings), pin.platform, Keeper.Kind.PIN);
    } catch (IOException | SetupException e) {
      if (!pin.isFailing()) {
        throw e;
      }
    }
  }

  void stopPin() throws IOException {
    if (pinning != null) {
      pinning.close();
      pinning = null;
    }
  }

  private Map<String, String> settings() {
    String interval = Long.toString(INTERVAL_MILLIS);
    return Map.ofEntries(
        Map.entry("name", NAME),
        Map.entry("iotdb.datanode.dir", WalFolders.DATA_NODE.toString()),
        Map.entry("timestamp.precision", "ms"),
        Map.entry("slot.mode", setup.hasSlot() ? "link" : "off"),
        Map.entry("slot.max.bytes", Long.toString(setup.slotMaxBytes())),
        Map.entry("slot.min.free.percent", "0"),
        Map.entry("max.batch.size", Integer.toString(setup.batchSize())),
        Map.entry("poll.interval.ms", interval),
        Map.entry("fragment.idle.ms", interval),
        Map.entry("near.live.idle.ms", interval),
        Map.entry("retry.backoff.max.ms", interval));
  }
}
