package io.iotdbwal.connect.catalog;

import io.iotdbwal.connect.catalog.CatalogRecords.Upsert;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.config.Keys;
import io.iotdbwal.connect.control.AwaitedRecord;
import io.iotdbwal.connect.json.StreamingJsonConverter;
import io.iotdbwal.connect.offset.CatalogOffset;
import io.iotdbwal.connect.record.FormatResult.RecordData;
import io.iotdbwal.connect.record.ProducerSize;
import io.iotdbwal.io.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a keyed topic equal to what polls find, by sending the differences. The poller's thread
 * updates it, and the task's takes its records.
 */
final class CompactedTopic {
  private static final Logger LOG = LoggerFactory.getLogger(CompactedTopic.class);

  /** While Kafka leaves this many records waiting, later polls are merged into one. */
  private static final int MAX_WAITING = 10_000;

  private static final int MAX_LOGGED_KEY = 300;

  private final String topic;
  private final Map<String, String> partition;
  private final Ledger ledger;
  private final CatalogRecords records;
  private final ProducerSize producerSize;
  private final int maxBytes;
  private final StreamingJsonConverter json = new StreamingJsonConverter();
  private final Queue<Waiting> waiting = new LinkedBlockingQueue<>();
  private final Queue<Map.Entry<String, Ledger.Entry>> acknowledged = new ConcurrentLinkedQueue<>();
  private boolean loaded;
  private boolean warnedOfSlot;
  private boolean warnedOfSize;

  /** A record for the task, with its encoded size. */
  record Waiting(SourceRecord record, long bytes) {}

  private record Change(String key, Struct value, String digest, long bytes) {}

  CompactedTopic(
      ConnectorConfig config,
      String topic,
      Map<String, String> partition,
      Ledger ledger,
      CatalogRecords records) {
    this.topic = topic;
    this.partition = partition;
    this.ledger = ledger;
    this.records = records;
    this.producerSize = new ProducerSize(config.encodings());
    this.maxBytes = config.maxRecordBytes();
  }

  /** Lets {@code reader} say what exists, and queues what has changed. If it throws, nothing is. */
  void update(long readAt, Consumer<Reading> reader) {
    if (waiting.size() >= MAX_WAITING) {
      return;
    }
    try {
      if (!loaded) {
        ledger.load();
        loaded = true;
      }
      while (!acknowledged.isEmpty()) {
        Map.Entry<String, Ledger.Entry> tombstone = acknowledged.remove();
        ledger.forget(tombstone.getKey(), tombstone.getValue());
      }
      Reading reading = new Reading();
      reader.accept(reading);
      send(reading, readAt);
      warnedOfSlot = false;
    } catch (IOException e) {
      if (!warnedOfSlot) {
        LOG.warn(
            "Cannot use the slot's ledger of topic {}: {}. Its changes wait for a later poll",
            topic,
            Text.quote(Text.describe(e)));
      }
      warnedOfSlot = true;
    }
  }

  @Nullable Waiting next() {
    return waiting.poll();
  }

  void close() {
    ledger.close();
  }

  /** What one poll found. */
  final class Reading {
    private final Set<String> seen = new HashSet<>();
    private final List<Change> upserts = new ArrayList<>();
    private final List<Subject> drops = new ArrayList<>();

    void found(Upsert upsert) {
      String key = upsert.subject().key(records.cluster());
      Struct value = upsert.value();
      seen.add(key);
      long bytes = size(key, value);
      boolean whole = bytes <= maxBytes;
      if (!whole) {
        CatalogRecords.truncate(upsert);
        bytes = size(key, value);
      }
      String digest = digest(value);
      if (bytes > maxBytes) {
        if (!warnedOfSize) {
          warnOfSize(key, "It is left out, as are any others that large");
        }
        warnedOfSize = true;
      } else if (!ledger.has(key, digest)) {
        if (!whole) {
          warnOfSize(key, "It is sent truncated");
        }
        upserts.add(new Change(key, value, digest, bytes));
      }
    }

    /** Drops those of the topic's subjects that were not found, and are known to be gone. */
    void dropOthers(Predicate<Subject> gone) {
      for (String key : ledger.keys()) {
        if (!seen.contains(key) && !ledger.has(key, Ledger.Entry.TOMBSTONE)) {
          Subject subject = Subject.parse(key);
          if (gone.test(subject)) {
            drops.add(subject);
          }
        }
      }
      drops.sort(Comparator.comparing(Subject::kind).reversed());
    }
  }

  private void send(Reading reading, long readAt) throws IOException {
    Map<String, Ledger.Entry> entries = new HashMap<>();
    List<Waiting> batch = new ArrayList<>();
    long sequence = ledger.sequence();
    for (Subject subject : reading.drops) {
      String key = subject.key(records.cluster());
      Struct drop = records.drop(subject).put(CatalogRecords.READ_AT, readAt);
      long bytes = size(key, drop);
      if (bytes <= maxBytes) {
        batch.add(new Waiting(record(key, drop, ++sequence), bytes));
      }
      Ledger.Entry entry = new Ledger.Entry(Ledger.Entry.TOMBSTONE, ++sequence);
      Runnable delivered = () -> acknowledged.add(Map.entry(key, entry));
      batch.add(
          new Waiting(new AwaitedRecord(record(key, null, sequence), delivered), key.length()));
      entries.put(key, entry);
    }
    for (Change change : reading.upserts) {
      Struct value = change.value.put(CatalogRecords.READ_AT, readAt);
      batch.add(new Waiting(record(change.key, value, ++sequence), change.bytes));
      entries.put(change.key, new Ledger.Entry(change.digest, sequence));
    }
    if (!batch.isEmpty()) {
      ledger.add(entries, sequence);
      waiting.addAll(batch);
    }
  }

  private SourceRecord record(String key, @Nullable Struct value, long sequence) {
    return new SourceRecord(
        partition,
        CatalogOffset.of(sequence),
        topic,
        Schema.STRING_SCHEMA,
        key,
        value == null ? null : value.schema(),
        value);
  }

  /** Allows for the digits of the time, which is filled in last. */
  private long size(String key, Struct value) {
    return producerSize.of(
            new RecordData(topic, Schema.STRING_SCHEMA, key, value.schema(), value, null, 0))
        + Long.toString(Long.MAX_VALUE).length();
  }

  private String digest(Struct value) {
    byte[] bytes = Objects.requireNonNull(json.fromConnectData(topic, value.schema(), value));
    return Long.toHexString(UUID.nameUUIDFromBytes(bytes).getLeastSignificantBits());
  }

  private void warnOfSize(String key, String outcome) {
    LOG.warn(
        "The record for {} on topic {} exceeds {}, which is {}. {}",
        Text.quote(key.substring(0, Math.min(key.length(), MAX_LOGGED_KEY))),
        topic,
        Keys.RECORD_MAX_BYTES,
        maxBytes,
        outcome);
  }
}
