package io.iotdbwal.sink;

import io.iotdbwal.client.apply.Delete;
import io.iotdbwal.client.apply.Deletion;
import io.iotdbwal.client.apply.TagCondition;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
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
   * The order, or null if the delete must wait. The target must have all earlier records.
   *
   * <p>A definition that is older than the delete can be that of a table which was since created
   * anew. So it only counts once a newer one has had time to arrive.
   *
   * @param firstTry when the delete was first read
   * @throws org.apache.kafka.connect.errors.DataException if the wait has not helped
   */
  @Nullable List<String> find(Delete delete, SinkRecord record, long firstTry, long now)
      throws SQLException {
    if (!target.canBeReachedBy(delete)) {
      return List.of();
    }
    String table = Objects.requireNonNull(delete.table());
    String key = Json.quote(SinkConfig.TAG_ORDER + delete.database() + "." + table);
    int needed = delete.alternatives().stream().mapToInt(TagNames::tagsNeeded).max().orElse(0);
    List<String> configured = config.tagOrder(delete.database(), table);
    if (configured != null) {
      if (configured.size() < needed) {
        throw MessageReader.refusal(
            record,
            "The delete needs the name of tag %d, but the setting %s lists only %d. Add the others"
                .formatted(needed, key, configured.size()));
      }
      return configured;
    }
    long sentAt = Objects.requireNonNullElse(record.timestamp(), firstTry);
    long wait = config.schemaWaitMillis();
    TagOrders.Polled polled = target.tagOrder(delete, table);
    if (polled != null && polled.tags().size() >= needed) {
      boolean current = now >= Math.max(startedAt, Math.min(sentAt, firstTry)) + wait;
      return current || polled.readAt() >= sentAt ? polled.tags() : null;
    }
    if (now < firstTry + wait) {
      return null;
    }
    throw MessageReader.refusal(
        record,
        ("The delete needs the name of tag %d, which the schema topic has not given. Subscribe to"
                + " that topic, or set %s to the table's tags as DESCRIBE lists them")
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
