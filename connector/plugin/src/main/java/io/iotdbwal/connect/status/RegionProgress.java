package io.iotdbwal.connect.status;

import io.iotdbwal.source.Backlog;
import io.iotdbwal.source.Position;
import org.jspecify.annotations.Nullable;

/**
 * How far a task has read a region. Times are in milliseconds since 1970.
 *
 * @param unread from where to measure the backlog, or null if the region can have none
 * @param unacknowledgedSince when the oldest record that Kafka has not acknowledged was made
 * @param obstacle why the log cannot be read further, or null
 * @param resyncRows the rows that resyncs have sent since the task started
 * @param resyncObstacle why a resync cannot go on, or null
 */
public record RegionProgress(
    Position position,
    Backlog.@Nullable Start unread,
    @Nullable Long unacknowledgedSince,
    @Nullable String obstacle,
    long openResyncs,
    long resyncPartitionsLeft,
    long resyncRows,
    @Nullable String resyncObstacle,
    long unloggedChanges) {

  /** A lower bound on the age of the oldest change that Kafka lacks. */
  public long millisBehind(Backlog backlog, long now) {
    long unreadFor = backlog.writtenBy() == null ? 0 : now - backlog.writtenBy();
    return Math.max(
        0, Math.max(unreadFor, unacknowledgedSince == null ? 0 : now - unacknowledgedSince));
  }
}
