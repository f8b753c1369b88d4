package io.iotdbwal.sink;

import io.iotdbwal.client.DeviceChange;
import io.iotdbwal.client.GapEvent;
import io.iotdbwal.client.ResyncNotification;
import io.iotdbwal.client.SchemaChange;
import io.iotdbwal.client.apply.Change;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something to write to the target. */
sealed interface Message {
  /** Whether the topic has only the current state, so that Kafka may delete records of it. */
  default boolean isReplaceable() {
    return this instanceof Schema || this instanceof Device || this instanceof Heartbeat;
  }

  /** {@code tagOrder} names the tags that a delete gives by position alone. */
  record Data(Change change, List<String> tagOrder) implements Message {}

  /** {@code term} is 0 unless the sender owns the region. */
  record Gap(GapEvent event, long term) implements Message {}

  record Notification(ResyncNotification news) implements Message {}

  record Schema(SchemaChange change) implements Message {}

  record Device(DeviceChange change) implements Message {}

  record Heartbeat() implements Message {}

  /** Records that Kafka no longer had when the sink came to read them. */
  record KafkaLoss(
      String id, String cause, String detail, @Nullable String database, Instant detectedAt)
      implements Message {}

  /** A delete of rows that a later drop of their table removes anyway. */
  record Superseded() implements Message {}
}
