package io.iotdbwal.connect.task;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.offset.RegionOffset;
import io.iotdbwal.connect.offset.Totals;
import io.iotdbwal.format.UnsupportedWalException;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.replay.ReplayContext;
import io.iotdbwal.replay.WalSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.kafka.connect.source.SourceRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a DataNode's folder once, through the task's own code. Writes nothing and uses no slot. */
public final class FolderDump {
  private static final Logger LOG = LoggerFactory.getLogger(FolderDump.class);

  /** A task retries for ever, but someone is waiting for a dump. */
  private static final int MAX_RETRIES = 5;

  private FolderDump() {}

  /** Takes the records of a dump. */
  public interface Sink {
    /** Takes a data record or a gap event. Heartbeats are left out. */
    void accept(SourceRecord record) throws IOException;

    /** Says that a region begins, {@code done} of {@code total} being behind. */
    default void region(Region region, int done, int total) {}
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
    ReplayContext replay = new ReplayContext(Disk.LOCAL, Time.SYSTEM, config.replay(true));
    TaskContext context = TaskContext.of(config, node, null, replay);
    Set<Region> regions = node.regions(Disk.LOCAL).keySet();
    if (regions.isEmpty()) {
      throw new SetupException(
          Text.quote(node.walDirs())
              + " holds no region's folder, so nothing was ever logged there");
    }
    boolean gap = false;
    int done = 0;
    List<String> failures = new ArrayList<>();
    for (Region region : regions) {
      sink.region(region, done++, regions.size());
      RegionOffset from = new RegionOffset(context.firstStart(region).progress(), Totals.NONE);
      try (RegionPublisher publisher = new RegionPublisher(context, region, from)) {
        drain(publisher, config, sink);
        gap |= publisher.sent().totals().fileGap() > 0;
      } catch (SetupException | UnsupportedWalException e) {
        failures.add(e.getMessage());
      }
    }
    if (!failures.isEmpty()) {
      throw new SetupException(String.join(". ", failures));
    }
    return gap;
  }

  private static void drain(RegionPublisher publisher, ConnectorConfig config, Sink sink)
      throws IOException, InterruptedException {
    WalSource reader = publisher.reader();
    String heartbeats = config.heartbeatTopic();
    while (true) {
      Batch batch = new Batch(config.maxBatchSize());
      boolean more;
      try {
        more = publisher.fill(batch, false);
      } finally {
        for (SourceRecord record : batch.records) {
          if (!record.topic().equals(heartbeats)) {
            sink.accept(record);
          }
        }
      }
      if (more) {
        continue;
      }
      if (reader.dueAt() == Long.MAX_VALUE || publisher.fatalGap() != null) {
        break;
      }
      if (reader.retriesInARow() > MAX_RETRIES) {
        throw new SetupException(
            "Cannot read region " + publisher.origin.region() + ": " + reader.obstacle());
      }
      Thread.sleep(Math.max(0, reader.dueAt() - Time.SYSTEM.monotonicMillis()));
    }
    String obstacle = reader.obstacle();
    if (obstacle != null) {
      LOG.warn(
          "Region {} was read as far as its newest file allows, where a connector would wait: {}",
          publisher.origin.region(),
          Text.quote(obstacle));
    }
  }
}
