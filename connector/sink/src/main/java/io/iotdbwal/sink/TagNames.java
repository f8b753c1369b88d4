package io.iotdbwal.sink;

import io.iotdbwal.client.apply.Delete;
import io.iotdbwal.client.apply.Deletion;
import io.iotdbwal.client.apply.TagCondition;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Finds the order of tags for a delete that gives them by position alone. */
final class TagNames {
  private final SinkConfig config;
  private final Target target;
  private final long startedAt;

  TagNames(SinkConfig config, Target target, long startedAt) {
    this.config = config;
    this.target = target;
    this.startedAt = startedAt;
  }

  static boolean areNeededBy(Delete delete) {
    return delete.alternatives().stream().anyMatch(Deletion::needsTagOrder);
  }

  /**
   * The delete with its order of tags, or null if it must wait. The target must have all earlier
   * records.
   *
   * <p>A definition that is older than the delete can be that of a table which was since created
   * anew. So it only counts once a newer one has had time to arrive. One that is newer can only be
   * wrong about rows that were dropped in between.
   *
   * @param firstTry when the delete was first read
   * @throws org.apache.kafka.connect.errors.DataException if the wait has not helped
   */
  @Nullable Message resolve(Delete delete, SinkRecord record, long firstTry, long now)
      throws SQLException {
    Set<String> inUse = target.reachableTags(delete);
    if (inUse == null) {
      return new Message.Data(delete, List.of());
    }
    String table = Objects.requireNonNull(delete.table());
    String key = Json.quote(SinkConfig.TAG_ORDER + delete.database() + "." + table);
    int needed = delete.alternatives().stream().mapToInt(TagNames::tagsNeeded).max().orElse(0);
    List<String> configured = config.tagOrder(delete.database(), table);
    if (configured != null) {
      // A misspelled tag would be null in every row, so the delete would take too few or too many.
      if (configured.size() < needed || !configured.containsAll(inUse)) {
        throw MessageReader.refusal(
            record,
            "The setting %s has %s, but the delete needs %d tags, and the copy's rows have %s. List them all, in the table's order"
                .formatted(key, Json.text(configured), needed, Json.text(inUse)));
      }
      return new Message.Data(delete, configured);
    }
    long sentAt = Objects.requireNonNullElse(record.timestamp(), firstTry);
    long wait = config.schemaWaitMillis();
    TagOrders.Polled polled = target.tagOrder(delete, table);
    boolean newer = polled != null && polled.readAt() >= sentAt;
    if (polled != null && polled.tags().size() >= needed) {
      boolean current = now >= Math.max(startedAt, Math.min(sentAt, firstTry)) + wait;
      return current || newer ? new Message.Data(delete, polled.tags()) : null;
    }
    if (now < firstTry + wait) {
      return null;
    }
    if (newer) {
      return new Message.Superseded(); // IoTDB drops no tag, so the table was created anew.
    }
    throw MessageReader.refusal(
        record,
        ("The delete needs the name of tag %d, which the schema topic has not given. Subscribe to"
                + " that topic, or set %s to the tags that the table had then, in their order")
            .formatted(needed, key));
  }

  /** The highest position that has no name in the record. */
  private static int tagsNeeded(Deletion deletion) {
    if (!deletion.needsTagOrder()) {
      return 0;
    }
    int highest = deletion.conditions().stream().mapToInt(TagCondition::position).max().orElse(0);
    return Math.max(highest, Objects.requireNonNullElse(deletion.lastTag(), 0));
  }
}
