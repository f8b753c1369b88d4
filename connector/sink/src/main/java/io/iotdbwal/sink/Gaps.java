package io.iotdbwal.sink;

import io.iotdbwal.client.GapEvent;
import io.iotdbwal.client.ResyncNotification;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps {@code iotdb_gaps}, which says what the copy lacks: gaps, and resyncs that are not
 * completed. An event and the notification of its repair can come in either order, and twice.
 */
final class Gaps {
  /** A row's id and place. */
  private record Key(
      String id,
      @Nullable String cluster,
      @Nullable String database,
      @Nullable Long node,
      @Nullable String region) {}

  private final Database database;
  private final RegionRepairs repairs;

  Gaps(Database database) {
    this.database = database;
    repairs = new RegionRepairs(database);
  }

  void add(Message.Gap gap) throws SQLException {
    GapEvent event = gap.event();
    List<GapEvent.FileDetail> files = event.files();
    String causes =
        files.stream().map(GapEvent.FileDetail::cause).distinct().collect(Collectors.joining(","));
    String detail = files.isEmpty() ? null : files.get(files.size() - 1).error();
    insert(new Key(event.id(), event.cluster(), event.database(), event.node(), event.region()));
    describe(event.id(), causes, detail, event.detectedAt(), gap.term());
    // An event that is newer than the repair of its id tells of a further loss.
    update(
        "state = 'open', repaired_at = NULL WHERE id = ? AND (detected_at > repaired_at"
            + " OR (detected_at = repaired_at AND state = 'acknowledged'))",
        event.id());
    settle(event.cluster(), event.region());
  }

  void add(Message.KafkaLoss loss) throws SQLException {
    insert(new Key(loss.id(), null, loss.database(), null, null));
    describe(loss.id(), loss.cause(), loss.detail(), loss.detectedAt(), 0);
  }

  void add(ResyncNotification news) throws SQLException {
    switch (news.type()) {
      case "STARTED", "IN_PROGRESS" -> list(news, "resyncing");
      case "ABORTED" -> list(news, "aborted");
      case "SKIPPED" -> list(news, "skipped");
      case "COMPLETED" -> complete(news);
      case "ACKNOWLEDGED" -> acknowledge(news);
      default -> {} // A newer source's news.
    }
    settle(news.cluster(), news.region());
  }

  private void settle(@Nullable String cluster, String region) throws SQLException {
    if (cluster != null) {
      repairs.settle(cluster, region);
    }
  }

  private void list(ResyncNotification news, String state) throws SQLException {
    insert(key(news.id(), news));
    describe(news.id(), String.join(",", news.causes()), news.message(), news.sentAt(), term(news));
    update("state = ?, repaired_at = NULL WHERE id = ?", state, news.id());
  }

  private void complete(ResyncNotification news) throws SQLException {
    boolean fromOwner = news.term() != null;
    database.update("DELETE FROM " + table() + " WHERE id = ?", news.id());
    for (String id : news.partlyRepairedGaps()) {
      repair(id, "partly_repaired", news);
    }
    for (String id : news.repairedGaps()) {
      repair(id, "repaired", news);
    }
    OffsetDateTime sentAt = timestamp(news.sentAt());
    boolean drop = news.reason().equals("drop");
    if (drop) {
      update(
          "state = 'repaired', repaired_at = ? WHERE (node = ? OR (? AND cluster = ?))"
              + " AND region = ? AND state <> 'repaired'",
          sentAt,
          news.node(),
          fromOwner,
          news.cluster(),
          news.region());
    }
    if (fromOwner && (drop || sendsWholeRegion(news)) && news.cluster() != null && sentAt != null) {
      String state = drop || news.clear().equals("whole_range") ? "repaired" : "partly_repaired";
      repairs.add(
          news.cluster(),
          news.region(),
          new RegionRepairs.Repair(
              Math.toIntExact(news.node()), state, drop ? Long.MAX_VALUE : term(news), sentAt));
    }
  }

  /** The bounds of any other resync say too little, since it can have several ranges. */
  private static boolean sendsWholeRegion(ResyncNotification news) {
    return news.causes().contains("handover")
        || news.reason().equals("initial")
        || (news.reason().equals("request") && news.from() == null && news.to() == null);
  }

  private void acknowledge(ResyncNotification news) throws SQLException {
    OffsetDateTime sentAt = timestamp(news.sentAt());
    for (String id : news.acknowledgedGaps()) {
      insert(key(id, news));
      update(
          "state = 'acknowledged', repaired_at = ? WHERE id = ? AND state <> 'repaired'"
              + " AND (detected_at >= ?) IS NOT TRUE",
          sentAt,
          id,
          sentAt);
    }
  }

  private void repair(String id, String state, ResyncNotification news) throws SQLException {
    OffsetDateTime sentAt = timestamp(news.sentAt());
    insert(key(id, news));
    update(
        "state = ?, repaired_at = ? WHERE id = ? AND (detected_at > ?) IS NOT TRUE"
            + (state.equals("repaired") ? "" : " AND state <> 'acknowledged'"),
        state,
        sentAt,
        id,
        sentAt);
  }

  private static long term(ResyncNotification news) {
    return Objects.requireNonNullElse(news.term(), 0L);
  }

  private static Key key(String id, ResyncNotification news) {
    return new Key(id, news.cluster(), news.database(), news.node(), news.region());
  }

  private void insert(Key key) throws SQLException {
    database.update(
        "INSERT INTO %s (id, state, cluster, database_name, node, region)".formatted(table())
            + " VALUES (?, 'open', ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        key.id(),
        key.cluster(),
        key.database(),
        key.node(),
        key.region());
  }

  private void describe(
      String id, String causes, @Nullable String detail, @Nullable Instant time, long term)
      throws SQLException {
    update(
        "causes = ?, detail = ?, detected_at = ?, term = ? WHERE id = ?",
        causes,
        detail == null ? null : SqlText.readable(detail),
        timestamp(time),
        term,
        id);
  }

  private void update(String assignments, @Nullable Object... parameters) throws SQLException {
    database.update("UPDATE " + table() + " SET " + assignments, parameters);
  }

  private static @Nullable OffsetDateTime timestamp(@Nullable Instant time) {
    return time == null ? null : time.atOffset(ZoneOffset.UTC);
  }

  private String table() {
    return database.table("iotdb_gaps");
  }
}
