package io.iotdbwal.sink;

import io.iotdbwal.client.apply.Delete;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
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
  private static final long HOLD_MILLIS = 1_000;
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);

  /** A partition that is paused at a record which must wait, and is fetched again to be tried. */
  private record Hold(long firstTry, long nextTry) {}

  private final Target target;
  private final Partitions partitions;
  private final InstantSource clock;
  private final MessageReader reader;
  private final TagNames tagNames;
  private final GapTopicCheck gapTopic;
  private final Batch batch;
  private final BatchWriter writer;
  private final Map<TopicPartition, Cursor> cursors = new HashMap<>();
  private final Map<TopicPartition, Hold> holds = new HashMap<>();
  private final Backlog backlog = new Backlog();

  Session(SinkConfig config, Target target, Partitions partitions, InstantSource clock) {
    this.target = target;
    this.partitions = partitions;
    this.clock = clock;
    reader = new MessageReader(config.avroNames());
    tagNames = new TagNames(config, target, clock.millis());
    gapTopic = new GapTopicCheck(config);
    batch = new Batch(config);
    writer = new BatchWriter(target, config.connectorName());
  }

  void put(Collection<SinkRecord> records) throws SQLException {
    long now = clock.millis();
    for (TopicPartition partition : partitions.assigned()) {
      if (!cursors.containsKey(partition)) {
        writer.await();
        Cursor cursor = new Cursor(target.offset(partition), target.hasSeenMarkers());
        cursors.put(partition, cursor);
        rewind(partition, cursor);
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
          batch.handTo(writer);
        }
      }
    } catch (DataException refused) {
      flush(); // The copy then has all records before the one that the error names.
      throw refused;
    }
    if (batch.hasLingered(now)) {
      batch.handTo(writer);
    }
    if (records.isEmpty()) {
      writer.await();
    }
  }

  /** Returns when the target has committed all that was read. */
  void flush() throws SQLException {
    batch.handTo(writer);
    writer.await();
  }

  /** Under load, a flush would leave the database idle until the next batch is read. */
  void flushUnlessBusy() throws SQLException {
    if (!writer.isBusy()) {
      flush();
    }
  }

  /** Returns when the database is no longer in use. */
  void close() {
    writer.close();
  }

  /** Whether something will be written after a wait, which a new session would start again. */
  boolean isWaiting() {
    return !holds.isEmpty() || !batch.isEmpty() || writer.isBusy();
  }

  /** Forgets partitions. The batch must be flushed. */
  void revoke(Collection<TopicPartition> revoked) {
    cursors.keySet().removeAll(revoked);
    holds.keySet().removeAll(revoked);
  }

  /** The offset after the last record that the target is known to have committed. */
  long nextOffset(TopicPartition partition) {
    return writer.committed(partition).offset() + 1;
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
      case SEEK -> rewind(partition, cursor);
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
        rewind(partition, cursor);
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

  /** Reads again from the cursor's last record, which can bring records of any age. */
  private void rewind(TopicPartition partition, Cursor cursor) {
    partitions.seek(partition, cursor.seek());
    backlog.grew();
  }

  private void add(
      TopicPartition partition, Cursor cursor, SinkRecord record, MessageReader.Read read, long now)
      throws SQLException {
    Hold hold = holds.remove(partition);
    long firstTry = hold == null ? now : hold.firstTry();
    Message message = ready(read.message(), record, firstTry, now);
    if (message == null) {
      if (hold == null && read.message() instanceof Message.Data) {
        LOG.info("A delete in {} waits for the schema topic to name its tags", partition);
      }
      holds.put(partition, new Hold(firstTry, now + HOLD_MILLIS));
      partitions.seek(partition, cursor.seek());
      partitions.pause(partition);
      return;
    }
    batch.add(message, read.bytes(), now);
    cursor.advance(record.originalKafkaOffset(), record.timestamp());
    batch.reach(partition, cursor.last());
  }

  /** What to write for a record, or null if it must wait for records of other topics. */
  private @Nullable Message ready(Message message, SinkRecord record, long firstTry, long now)
      throws SQLException {
    long timestamp = Objects.requireNonNullElse(record.timestamp(), firstTry);
    if (message instanceof Message.Notification notification) {
      // The news that a resync is completed can overtake its rows.
      boolean completed = notification.news().type().equals("COMPLETED");
      return !completed || backlog.isReadThrough(timestamp, now) ? message : null;
    }
    backlog.saw(timestamp);
    if (message instanceof Message.Data data) {
      gapTopic.check(record.originalTopic(), data.change());
      if (data.change() instanceof Delete delete && TagNames.areNeededBy(delete)) {
        flush();
        return tagNames.resolve(delete, record, firstTry, now);
      }
    }
    return message;
  }

  private void reportLoss(
      TopicPartition partition, String cause, String detail, @Nullable Message next, long now) {
    LOG.warn("The copy is incomplete: {}", detail);
    String database = next instanceof Message.Data data ? data.change().database() : null;
    String id = "kafka/" + partition + "/" + now;
    batch.add(
        new Message.KafkaLoss(id, cause, detail, database, Instant.ofEpochMilli(now)), 0, now);
  }
}
