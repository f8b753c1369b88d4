package io.iotdbwal.connect.control;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.io.Text;
import io.iotdbwal.source.Notification;
import io.iotdbwal.source.RegionIdentity;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** The values of notifications. */
public final class NotificationRecords {
  private static final Schema STRINGS = SchemaBuilder.array(Schema.STRING_SCHEMA).build();
  private static final Schema NOTIFICATION =
      SchemaBuilder.struct()
          .name("io.iotdbwal.Notification")
          .field("id", Schema.STRING_SCHEMA)
          .field("type", Schema.STRING_SCHEMA)
          .field("connector", Schema.STRING_SCHEMA)
          .field("cluster", Schema.STRING_SCHEMA)
          .field("node", Schema.INT32_SCHEMA)
          .field("region", Schema.STRING_SCHEMA)
          .field("database", Schema.STRING_SCHEMA)
          .field("reason", Schema.STRING_SCHEMA)
          .field("causes", STRINGS)
          .field("from", Schema.OPTIONAL_INT64_SCHEMA)
          .field("to", Schema.OPTIONAL_INT64_SCHEMA)
          .field("rows", Schema.INT64_SCHEMA)
          .field("clear", Schema.STRING_SCHEMA)
          .field("repaired_gaps", STRINGS)
          .field("partly_repaired_gaps", STRINGS)
          .field("acknowledged_gaps", STRINGS)
          .field("message", Schema.OPTIONAL_STRING_SCHEMA)
          .field("sent_at", Schema.INT64_SCHEMA)
          .field("term", Schema.OPTIONAL_INT64_SCHEMA)
          .build();

  private NotificationRecords() {}

  public static Struct value(
      RegionIdentity identity, Notification notification, @Nullable Long term) {
    TimeRange range = Objects.requireNonNullElse(notification.range(), TimeRange.ALL);
    return about(identity, term)
        .put("id", notification.id())
        .put("type", notification.type().name())
        .put("reason", Text.label(notification.reason()))
        .put("causes", notification.causes().stream().map(Text::label).toList())
        .put("from", range.from() == Long.MIN_VALUE ? null : range.from())
        .put("to", range.to() == Long.MAX_VALUE ? null : range.to())
        .put("rows", notification.rows())
        .put("clear", Text.label(notification.clear()))
        .put("repaired_gaps", notification.repairedGaps())
        .put("partly_repaired_gaps", notification.partlyRepairedGaps())
        .put("acknowledged_gaps", List.of())
        .put(
            "message",
            notification.message().isEmpty() ? null : ControlRecords.clip(notification.message()))
        .put("sent_at", notification.sentAt());
  }

  /** Says that an operator has acknowledged the gaps with these ids. */
  public static Struct acknowledgement(
      RegionIdentity identity, List<String> gaps, long now, @Nullable Long term) {
    return about(identity, term)
        .put("id", UUID.randomUUID().toString())
        .put("type", "ACKNOWLEDGED")
        .put("reason", "ack")
        .put("causes", List.of())
        .put("rows", 0L)
        .put("clear", Text.label(Notification.Clear.NONE))
        .put("repaired_gaps", List.of())
        .put("partly_repaired_gaps", List.of())
        .put("acknowledged_gaps", gaps)
        .put("sent_at", now);
  }

  /** A value as it is on the topic, in JSON without its schema. */
  public static String json(Struct value) {
    return ControlRecords.json(NOTIFICATION, value);
  }

  private static Struct about(RegionIdentity identity, @Nullable Long term) {
    return new Struct(NOTIFICATION)
        .put("connector", identity.connector())
        .put("cluster", identity.cluster())
        .put("node", identity.node())
        .put("region", identity.region().folder())
        .put("database", identity.region().database())
        .put("term", term);
  }
}
