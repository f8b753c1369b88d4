package io.iotdbwal.resync;

import io.iotdbwal.source.Notification;
import java.util.List;
import java.util.Map;

/**
 * A region's resync state, as the slot keeps it.
 *
 * @param damagedThrough the highest WAL version in which a gap found damage, or -1
 * @param outbox notifications that Kafka has not acknowledged
 * @param published see {@link PublishedSpans}
 */
record StoredState(
    int version,
    History history,
    long damagedThrough,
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
    /** The region's database is left out, so all of its data is history. */
    EXCLUDED
  }

  static StoredState initial(History history) {
    return new StoredState(
        StateStore.VERSION,
        history,
        -1,
        List.of(),
        List.of(),
        List.of(),
        Map.of(),
        LoggedDeletes.Stored.NONE);
  }
}
