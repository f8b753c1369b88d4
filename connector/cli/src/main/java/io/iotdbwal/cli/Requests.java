package io.iotdbwal.cli;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.resync.ResyncRequest;
import io.iotdbwal.resync.ResyncRequests;
import io.iotdbwal.resync.ResyncSettings;
import io.iotdbwal.slot.SlotSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Leaves resync requests in a slot, and sees whether a worker takes them. */
final class Requests {
  private static final long WAIT_MARGIN_MILLIS = 2000;
  private static final long MAX_WAIT_MILLIS = 10_000;
  private static final long CHECK_MILLIS = 50;

  private final SlotFolder slot;
  private final long waitMillis;
  private final List<ResyncRequest> submitted = new ArrayList<>();
  private final List<Path> files = new ArrayList<>();

  private Requests(SlotFolder slot, long waitMillis) {
    this.slot = slot;
    this.waitMillis = waitMillis;
  }

  static void requirePossible(ResyncSettings settings, boolean clear) {
    if (settings.whyNoResync() != null) {
      throw new SetupException("No resync is possible, since " + settings.whyNoResync());
    }
    if (clear && settings.whyNoClear() != null) {
      throw new SetupException(
          "No clear can be sent, since " + settings.whyNoClear(),
          "Leave --clear out to send the rows alone");
    }
  }

  static Requests open(ConnectorConfig config, DataNode node, SlotSettings settings)
      throws IOException {
    SlotFolder slot = SlotFolder.find(node, settings);
    if (slot == null) {
      throw LocalSlot.missing(node, settings);
    }
    return new Requests(slot, Math.min(config.pollMillis() + WAIT_MARGIN_MILLIS, MAX_WAIT_MILLIS));
  }

  void submit(Region region, TimeRange range, boolean clear) throws IOException {
    ResyncRequest request = ResyncRequest.of(region, range, clear);
    Path file = new ResyncRequests(Disk.LOCAL, slot.path()).submit(request);
    submitted.add(request);
    files.add(file);
    Owners.handOver(file, slot.descriptor());
  }

  List<ResyncRequest> submitted() {
    return submitted;
  }

  /**
   * Waits briefly, and returns a warning unless a worker took every request. A claim outlives a
   * worker that was killed, so only a request that is taken proves one.
   */
  @Nullable String awaitWorker() throws IOException, InterruptedException {
    boolean claimed = slot.isClaimed();
    long deadline = Time.SYSTEM.monotonicMillis() + waitMillis;
    while (claimed && waiting() > 0 && Time.SYSTEM.monotonicMillis() < deadline) {
      Thread.sleep(CHECK_MILLIS);
    }
    long left = waiting();
    if (left == 0) {
      return null;
    }
    return claimed
        ? ("No worker has taken %s of %s requests yet: it may be busy, or it or Kafka may be down."
                + " They wait in the slot %s")
            .formatted(left, files.size(), Text.quote(slot.path()))
        : "No worker is following the slot %s now. The requests wait there until the connector runs"
            .formatted(Text.quote(slot.path()));
  }

  private long waiting() {
    return files.stream().filter(Files::exists).count();
  }
}
