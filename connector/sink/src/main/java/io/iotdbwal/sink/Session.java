package io.iotdbwal.sink;

import io.iotdbwal.client.apply.Delete;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads on from the offsets that the target has, until the first error of the database. What it has
 * not committed is read again by the next session.
 */
final class Session {
  /** A repair's rows count as applied when no record from before its end has come for this long. */
  private static final long CAUGHT_UP_MILLIS = 5_000;

  private static final long HOLD_MILLIS = 1_000;
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);

  /** A partition that is paused at a delete, which waits for the names of its tags. */
  private record Hold(long firstTry, long nextTry) {}

  private final Target target;
  private final Partitions partitions;
  private final InstantSource clock;
  private final MessageReader reader;
  private final TagNames tagNames;
  private final GapTopicCheck gapTopic;
  private final Batch batch;
  private final Map<TopicPartition, Cursor> cursors = new HashMap<>();
  private final Map<TopicPartition, Hold> holds = new HashMap<>();
  private long behindAt;

  Session(SinkConfig config, Target target, Partitions partitions, InstantSource clock) {
    this.target = target;
    this.partitions = partitions;
    this.clock = clock;
    reader = new MessageReader(config.avroNames());
    tagNames = new TagNames(config, target, clock.millis());
    gapTopic = new GapTopicCheck(config);
    batch = new Batch(config);
    behindAt = clock.millis();
  }

  void put(Collection<SinkRecord> records) throws SQLException {
    long now = clock.millis();
    for (TopicPartition partition : partitions.assigned()) {
      if (!cursors.containsKey(partition)) {
        Cursor cursor = new Cursor(target.offset(partition));
        cursors.put(partition, cursor);
        partitions.seek(partition, cursor.seek());
        behindAt = now;
      }
      Hold hold = holds.get(partition);
      if (hold == null || now >= hold.nextTry()) {
        partitions.resume(partition);
      }
    }
    try {
      for (SinkRecord record : records) {
        accept(record, now);
        if (batch.isFull()) {
          flush();
        }
      }
    } catch (DataException refused) {
      flush(); // The copy then has all records before the one that the error names.
      throw refused;
    }
    confirmRepairs(now);
    if (batch.hasLingered(now)) {
      flush();
    }
  }

  void flush() throws SQLException {
    batch.writeTo(target);
  }

  /** Whether something will be written after a wait, which a new session would start again. */
  boolean isWaiting() {
    return !holds.isEmpty() || !batch.isEmpty() || target.lastPendingRepair() != null;
  }

  /** Forgets partitions. The batch must be flushed. */
  void revoke(Collection<TopicPartition> revoked) {
    cursors.keySet().removeAll(revoked);
    holds.keySet().removeAll(revoked);
  }

  /** The offset after the last record that the target has committed. */
  long nextOffset(TopicPartition partition) {
    return target.offset(partition).offset() + 1;
  }

  private void accept(SinkRecord record, long now) throws SQLException {
    TopicPartition partition =
        new TopicPartition(record.originalTopic(), record.originalKafkaPartition());
    if (partitions.hasMoved(partition)) {
      return;
    }
    Cursor cursor = Objects.requireNonNull(cursors.get(partition));
    long offset = record.originalKafkaOffset();
    long last = cursor.last().offset();
    // An old record is not read, since an operator may have skipped it for being unreadable.
    MessageReader.Read read = offset > last ? reader.read(record) : null;
    boolean replaceable = read != null && read.message().isReplaceable();
    switch (cursor.check(offset, record.timestamp(), replaceable)) {
      case REPEAT -> {}
      case SEEK -> {
        partitions.seek(partition, cursor.seek());
        behindAt = now;
      }
      case RECREATED -> {
        reportLoss(
            partition,
            "kafka_topic_recreated",
            "%s no longer has the record at offset %d, so it is read again from its start. Any later records that it had are lost"
                .formatted(partition, last),
            null,
            now);
        cursor.restart();
        batch.reach(partition, cursor.last());
        partitions.seek(partition, cursor.seek());
      }
      case DELETED_BEFORE -> {
        reportLoss(
            partition,
            "kafka_retention",
            "Kafka deleted the offsets %d to %d of %s before the sink read them"
                .formatted(last + 1, offset - 1, partition),
            Objects.requireNonNull(read).message(),
            now);
        // The loss is passed by itself, since the record may have to wait.
        cursor.advance(offset - 1, null);
        batch.reach(partition, cursor.last());
        add(partition, cursor, record, read, now);
      }
      case NEXT -> add(partition, cursor, record, Objects.requireNonNull(read), now);
    }
  }

  private void add(
      TopicPartition partition, Cursor cursor, SinkRecord record, MessageReader.Read read, long now)
      throws SQLException {
    Message message = read.message();
    if (message instanceof Message.Data data) {
      gapTopic.check(partition.topic(), data.change());
      Instant repair = target.lastPendingRepair();
      if (repair == null
          || data.change().source().snapshot() != null
          || Objects.requireNonNullElse(record.timestamp(), 0L) <= repair.toEpochMilli()) {
        behindAt = now;
      }
      if (data.change() instanceof Delete delete && TagNames.areNeededBy(delete)) {
        List<String> order = tagOrder(partition, delete, record, now);
        if (order == null) {
          partitions.seek(partition, cursor.seek());
          partitions.pause(partition);
          return;
        }
        message = new Message.Data(delete, order);
      }
    } else if (message instanceof Message.Notification) {
      behindAt = now;
    }
    holds.remove(partition);
    batch.add(message, read.bytes(), now);
    cursor.advance(record.originalKafkaOffset(), record.timestamp());
    batch.reach(partition, cursor.last());
  }

  private @Nullable List<String> tagOrder(
      TopicPartition partition, Delete delete, SinkRecord record, long now) throws SQLException {
    flush();
    Hold hold = holds.get(partition);
    long firstTry = hold == null ? now : hold.firstTry();
    List<String> order = tagNames.find(delete, record, firstTry, now);
    if (order == null) {
      if (hold == null) {
        LOG.info("A delete in {} waits for the schema topic to name its tags", partition);
      }
      holds.put(partition, new Hold(firstTry, now + HOLD_MILLIS));
    }
    return order;
  }

  private void reportLoss(
      TopicPartition partition, String cause, String detail, @Nullable Message next, long now) {
    LOG.warn("The copy is incomplete: {}", detail);
    String database = next instanceof Message.Data data ? data.change().database() : null;
    String id = "kafka/" + partition + "/" + now;
    batch.add(
        new Message.KafkaLoss(id, cause, detail, database, Instant.ofEpochMilli(now)), 0, now);
  }

  private void confirmRepairs(long now) throws SQLException {
    if (target.lastPendingRepair() != null
        && holds.isEmpty()
        && now - behindAt >= CAUGHT_UP_MILLIS) {
      batch.add(new Message.CaughtUp(), 0, now);
      flush();
    }
  }
}
