package io.iotdbwal.connect.task;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.control.AwaitedRecord;
import io.iotdbwal.connect.json.JsonValue;
import io.iotdbwal.connect.json.JsonWriter;
import io.iotdbwal.connect.offset.RegionOffset;
import io.iotdbwal.connect.offset.Totals;
import io.iotdbwal.format.UnsupportedWalException;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Threads;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.replay.InitialPosition;
import io.iotdbwal.replay.ReplayContext;
import io.iotdbwal.replay.ReplaySettings;
import io.iotdbwal.replay.WalSource;
import io.iotdbwal.replay.WalStore;
import io.iotdbwal.resync.ResyncSource;
import io.iotdbwal.resync.Start;
import io.iotdbwal.source.ChangeSource;
import io.iotdbwal.source.Checkpoint;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads a DataNode's folder or some WAL files once, through the task's own code. Writes nothing.
 */
public final class FolderDump {
  private static final Logger LOG = LoggerFactory.getLogger(FolderDump.class);

  /** A task retries for ever, but someone is waiting for a dump. */
  private static final int MAX_RETRIES = 5;

  private FolderDump() {}

  /** Takes the records of a dump. */
  public interface Sink {
    /** Takes a data record or a gap event. */
    void accept(SourceRecord record) throws IOException;

    /** Says that a region begins, after {@code done} of {@code total}. */
    default void region(Region region, int done, int total) {}
  }

  /** Files of one region that follow each other. Their records get this epoch. */
  public record Log(Region region, long epoch, WalStore files) {}

  /** One region's turn. */
  private record Part(Region region, Opener opener) {}

  private interface Opener {
    ChangeSource open() throws IOException;
  }

  /**
   * Dumps every region in turn, taking only its newest file as live.
   *
   * @return whether there was a gap
   * @throws SetupException naming the regions that could not be read, once the others are done
   */
  public static boolean run(ConnectorConfig config, Sink sink)
      throws IOException, InterruptedException {
    DataNode node = config.dataNode(Disk.LOCAL);
    TaskContext context = context(config, node, config.replay(true));
    Set<Region> regions = node.regions(Disk.LOCAL).keySet();
    if (regions.isEmpty()) {
      throw new SetupException(
          Text.quote(node.walDirs())
              + " holds no region's folder, "
              + (node.isRemoved()
                  ? "since the node was removed from its cluster"
                  : "so nothing was ever logged there"));
    }
    return run(
        context,
        regions.stream().map(region -> new Part(region, () -> open(context, region))).toList(),
        sink);
  }

  /**
   * The same for logs that the caller has found. Each is read from its oldest file, and gives all
   * that is readable.
   */
  public static boolean run(ConnectorConfig config, DataNode node, List<Log> logs, Sink sink)
      throws IOException, InterruptedException {
    TaskContext context = context(config, node, config.replay(true).withCutRequests());
    return run(
        context,
        logs.stream().map(log -> new Part(log.region(), () -> open(context, log))).toList(),
        sink);
  }

  private static boolean run(TaskContext context, List<Part> parts, Sink sink)
      throws IOException, InterruptedException {
    boolean gap = false;
    int done = 0;
    List<String> failures = new ArrayList<>();
    // A wrong data folder stops every region alike.
    Map<String, List<String>> stoppedBy = new LinkedHashMap<>();
    for (Part part : parts) {
      Region region = part.region();
      sink.region(region, done++, parts.size());
      try (ChangeSource source = part.opener().open()) {
        RegionRecords records =
            new RegionRecords(context, region, new RegionOffset(source.checkpoint(), Totals.NONE));
        RegionStream stream =
            new RegionStream(context, records, source, RegionStream.Listener.NONE, json -> {});
        String obstacle = drain(region, source, stream, sink);
        if (obstacle != null) {
          stoppedBy.computeIfAbsent(obstacle, cause -> new ArrayList<>()).add(region.folder());
        }
        gap |= stream.offset().totals().fileGap() > 0;
      } catch (SetupException | UnsupportedWalException e) {
        failures.add(e.getMessage());
      }
    }
    stoppedBy.forEach(
        (cause, folders) ->
            failures.add("Cannot take the snapshot of " + Text.quote(folders) + ": " + cause));
    if (!stoppedBy.isEmpty()) {
      failures.add("For the log alone, give --set snapshot.mode=no_data");
    }
    if (!failures.isEmpty()) {
      throw new SetupException(String.join(". ", failures));
    }
    return gap;
  }

  private static TaskContext context(
      ConnectorConfig config, DataNode node, ReplaySettings settings) {
    ReplayContext replay = new ReplayContext(Disk.LOCAL, Time.SYSTEM, settings);
    return TaskContext.of(config, node, null, null, replay, Threads.SYSTEM, 1, null);
  }

  private static ChangeSource open(TaskContext context, Log log) throws IOException {
    Checkpoint start = InitialPosition.earliest(log.files()).checkpoint().inEpoch(log.epoch());
    return new WalSource(log.region(), log.files(), context.replay(), start);
  }

  /** Without a snapshot, a dump reads no data folder. */
  private static ChangeSource open(TaskContext context, Region region) throws IOException {
    Checkpoint start = context.firstStart(region).checkpoint();
    ConnectorConfig config = context.config();
    return config.publishes(region.database()) && !config.sendsHistory()
        ? new WalSource(region, context.store(region), context.replay(), start)
        : context.source(region, new Start.First(start));
  }

  /** Returns what has stopped the region's snapshot, or null. */
  private static @Nullable String drain(
      Region region, ChangeSource source, RegionStream stream, Sink sink)
      throws IOException, InterruptedException {
    JsonWriter writer = new JsonWriter();
    while (true) {
      Batch batch = new Batch(1);
      boolean more = stream.advance(batch);
      for (SourceRecord record : batch.records()) {
        if (record instanceof AwaitedRecord notification) {
          notification.acknowledged();
        } else if (record.value() instanceof JsonValue json) {
          sink.accept(withValue(record, writer.toBytes(json)));
        } else {
          sink.accept(record);
        }
      }
      if (more) {
        continue;
      }
      source.stored(stream.offset().checkpoint());
      source.beforeSending();
      if (source instanceof ResyncSource snapshot && snapshot.obstacle() != null) {
        return snapshot.obstacle();
      }
      if (source.dueAt() == Long.MAX_VALUE || stream.isStopped()) {
        break;
      }
      if (source.status().retriesInARow() > MAX_RETRIES) {
        throw new SetupException(
            "Cannot read region " + region + ": " + source.status().obstacle());
      }
      long now = Time.SYSTEM.monotonicMillis();
      Thread.sleep(Math.max(now, source.dueAt()) - now);
    }
    String obstacle = source.status().obstacle();
    if (obstacle != null) {
      LOG.warn(
          "Region {} was read as far as its newest file allows, where a connector would wait: {}",
          region,
          Text.quote(obstacle));
    }
    return null;
  }

  private static SourceRecord withValue(SourceRecord record, byte[] value) {
    return record.newRecord(
        record.topic(),
        record.kafkaPartition(),
        record.keySchema(),
        record.key(),
        record.valueSchema(),
        value,
        record.timestamp());
  }
}
