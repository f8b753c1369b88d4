package io.iotdbwal.resync;

import io.iotdbwal.source.Notification;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A region's resync state, as the slot keeps it.
 *
 * @param inventoried whether an inventory was stored
 * @param tables every table that the region's files have had
 * @param damagedThrough the highest WAL version in which a gap found damage, or -1
 * @param outbox notifications that Kafka has not acknowledged
 * @param published see {@link PublishedSpans}
 */
record StoredState(
    int version,
    History history,
    SnapshotStart snapshotStart,
    boolean inventoried,
    long damagedThrough,
    Set<String> tables,
    List<Job> jobs,
    List<Unrepaired> unrepaired,
    List<Notification> outbox,
    Map<Long, PublishedSpans.Span> published,
    LoggedDeletes.Stored loggedDeletes) {

  /** What is to be done about data from before the log that is read. */
  enum History {
    /** Nothing, or nothing more. */
    SETTLED,
    /** There is some if the first inventory has a file. */
    LEFT_OUT,
    /** The log is read from its creation, but files can still come from another node. */
    NONE_YET,
    /** Files from another node were found, and more may follow. */
    ARRIVING,
    /** The region's database is left out, so all of its data is history. */
    EXCLUDED
  }

  static StoredState initial(History history) {
    return new StoredState(
        StateStore.VERSION,
        history,
        SnapshotStart.NONE,
        false,
        -1,
        Set.of(),
        List.of(),
        List.of(),
        List.of(),
        Map.of(),
        LoggedDeletes.Stored.NONE);
  }
}
