package io.iotdbwal.sink;

import io.iotdbwal.client.GapEvent;
import io.iotdbwal.client.ResyncNotification;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps {@code iotdb_gaps}, which says what the copy lacks. An event and the notification of its
 * repair can come in either order, and each more than once.
 */
final class Gaps {
  private final Database database;
  private @Nullable Instant lastPendingRepair;

  Gaps(Database database) throws SQLException {
    this.database = database;
    database
        .query(
            "SELECT repaired_at FROM %s WHERE pending_state IS NOT NULL".formatted(table()),
            row -> row.getObject(1, OffsetDateTime.class).toInstant())
        .forEach(this::notePending);
  }

  void add(GapEvent event) throws SQLException {
    List<GapEvent.FileDetail> files = event.files();
    String causes =
        files.stream().map(GapEvent.FileDetail::cause).distinct().collect(Collectors.joining(","));
    String detail = files.isEmpty() ? null : files.get(files.size() - 1).error();
    insert(event.id(), "open", event.database(), event.region());
    describe(event.id(), causes, detail, event.detectedAt());
    // An event that is newer than the repair of its id tells of a further loss.
    database.update(
        "UPDATE %s SET state = 'open', pending_state = NULL, repaired_at = NULL".formatted(table())
            + " WHERE id = ? AND detected_at > repaired_at",
        event.id());
  }

  void add(Message.KafkaLoss loss) throws SQLException {
    insert(loss.id(), "open", loss.database(), null);
    describe(loss.id(), loss.cause(), loss.detail(), loss.detectedAt());
  }

  void add(ResyncNotification news) throws SQLException {
    if (news.type().equals("SKIPPED")) {
      insert(news.id(), "skipped", news.database(), news.region());
      describe(news.id(), String.join(",", news.causes()), news.message(), news.sentAt());
    }
    for (String id : news.partlyRepairedGaps()) {
      repair(id, "partly_repaired", news);
    }
    for (String id : news.repairedGaps()) {
      repair(id, "repaired", news);
    }
  }

  /** When the newest repair was reported that is not {@link #confirmRepairs confirmed}, if any. */
  @Nullable Instant lastPendingRepair() {
    return lastPendingRepair;
  }

  /** A notification can overtake the repair's rows, so it only counts once those are applied. */
  void confirmRepairs() throws SQLException {
    database.update(
        "UPDATE %s SET state = pending_state, pending_state = NULL WHERE pending_state IS NOT NULL"
            .formatted(table()));
    lastPendingRepair = null;
  }

  private void repair(String id, String state, ResyncNotification news) throws SQLException {
    Instant sentAt = news.sentAt() == null ? Instant.EPOCH : news.sentAt();
    insert(id, "open", news.database(), news.region());
    database.update(
        "UPDATE %s SET pending_state = ?, repaired_at = ?".formatted(table())
            + " WHERE id = ? AND (detected_at IS NULL OR detected_at <= ?)",
        state,
        timestamp(sentAt),
        id,
        timestamp(sentAt));
    notePending(sentAt);
  }

  private void notePending(Instant sentAt) {
    if (lastPendingRepair == null || sentAt.isAfter(lastPendingRepair)) {
      lastPendingRepair = sentAt;
    }
  }

  private void insert(String id, String state, @Nullable String name, @Nullable String region)
      throws SQLException {
    database.update(
        "INSERT INTO %s (id, state, database_name, region) VALUES (?,?,?,?) ON CONFLICT DO NOTHING"
            .formatted(table()),
        id,
        state,
        name,
        region);
  }

  private void describe(String id, String causes, @Nullable String detail, @Nullable Instant time)
      throws SQLException {
    database.update(
        "UPDATE %s SET causes = ?, detail = ?, detected_at = ? WHERE id = ?".formatted(table()),
        causes,
        detail == null ? null : SqlText.readable(detail),
        time == null ? null : timestamp(time),
        id);
  }

  private static OffsetDateTime timestamp(Instant time) {
    return time.atOffset(ZoneOffset.UTC);
  }

  private String table() {
    return database.table("iotdb_gaps");
  }
}
