package io.iotdbwal.resync;

import io.iotdbwal.change.TimeRange;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a region's resyncs are going.
 *
 * @param open the resyncs that are not done, but for those that wait to send a load once more
 * @param rows the rows sent since the task started
 * @param partitionsLeft the time partitions that open resyncs have yet to finish
 * @param blockedSince the monotonic time since which one cannot go on, or Long.MAX_VALUE
 * @param obstacle why, once that is worth telling
 * @param unloggedChanges those that were reported, and that no request has repaired
 */
public record ResyncStatus(
    long open,
    long rows,
    long partitionsLeft,
    long blockedSince,
    @Nullable String obstacle,
    long unloggedChanges) {
  public static final ResyncStatus IDLE = new ResyncStatus(0, 0, 0, Long.MAX_VALUE, null, 0);

  static ResyncStatus of(
      RegionContext region,
      RegionState state,
      @Nullable Inventory inventory,
      long blockedSince,
      @Nullable String obstacle) {
    Jobs jobs = state.jobs;
    List<Job> open =
        jobs.all().stream()
            .filter(job -> !job.isWaiting() && region.settings().allows(job.reason()))
            .toList();
    Collection<TimeRange> partitions =
        inventory == null || open.isEmpty() ? List.of() : inventory.partitions().values();
    return new ResyncStatus(
        open.size(),
        0,
        partitions.stream()
            .filter(
                times -> open.stream().anyMatch(job -> jobs.sent(job).hasLeft(job.scope(), times)))
            .count(),
        blockedSince,
        obstacle,
        state.unrepaired.all().stream().mapToLong(Unrepaired::unlogged).sum());
  }

  /** Of a removed region that may still need its delete. */
  static ResyncStatus ofRemoval(long blockedSince) {
    return new ResyncStatus(1, 0, 0, blockedSince, null, 0);
  }

  ResyncStatus withRows(long sent) {
    return new ResyncStatus(open, sent, partitionsLeft, blockedSince, obstacle, unloggedChanges);
  }
}
