package io.iotdbwal.connect.catalog;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The last record that was sent for each key of one topic. Records are numbered, and a record's
 * number is its offset.
 *
 * <p>The ledger is written before its records are sent. So after a restart, an entry above the
 * stored offset may or may not be in Kafka, and its key is sent again whatever its state is by
 * then.
 */
final class Ledger {
  private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);
  private static final int VERSION = 1;
  private static final ObjectMapper JSON =
      JsonMapper.builder().enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES).build();

  private final Disk disk;
  private final @Nullable Path file;
  private final String topic;
  private Map<String, Entry> entries = new HashMap<>();
  private long sequence;
  private boolean closed;

  /**
   * One record.
   *
   * @param digest of its value, or {@link #TOMBSTONE}
   */
  record Entry(String digest, long sequence) {
    static final String TOMBSTONE = "tombstone";

    /** No offset confirms this, and no state equals it. */
    private static final Entry UNKNOWN = new Entry("unknown", Long.MAX_VALUE);
  }

  /** The file's format. */
  private record Stored(int version, String topic, long sequence, Map<String, Entry> keys) {}

  /** With no file, the ledger lasts as long as the task. */
  Ledger(Disk disk, @Nullable Path file, String topic, long storedOffset) {
    this.disk = disk;
    this.file = file;
    this.topic = topic;
    this.sequence = storedOffset;
  }

  /** Reads the file. Call it before anything else, until it succeeds. */
  void load() throws IOException {
    Stored stored = read();
    if (stored == null || !stored.topic.equals(topic)) {
      return;
    }
    // A file that is older than the offset knows nothing of the records in between.
    long confirmed = stored.sequence < sequence ? 0 : sequence;
    sequence = Math.max(sequence, stored.sequence);
    stored.keys.forEach(
        (key, entry) -> {
          if (entry.sequence > confirmed) {
            entries.put(key, Entry.UNKNOWN);
          } else if (!entry.digest.equals(Entry.TOMBSTONE)) {
            entries.put(key, entry);
          }
        });
  }

  /** The number of the last record. */
  long sequence() {
    return sequence;
  }

  Iterable<String> keys() {
    return entries.keySet();
  }

  /** Whether the key's last record has this digest. */
  boolean has(String key, String digest) {
    Entry entry = entries.get(key);
    return entry != null && entry.digest.equals(digest);
  }

  /** Forgets a key whose tombstone Kafka has acknowledged, unless it was sent again since. */
  void forget(String key, Entry tombstone) {
    entries.remove(key, tombstone);
  }

  /** Notes records that are about to be sent. If this fails, nothing has changed. */
  synchronized void add(Map<String, Entry> added, long last) throws IOException {
    Map<String, Entry> all = new HashMap<>(entries);
    all.putAll(added);
    if (file != null && !closed) {
      Path folder = Objects.requireNonNull(file.getParent());
      disk.createFolders(folder);
      disk.makePrivate(folder);
      disk.writeDurably(file, JSON.writeValueAsBytes(new Stored(VERSION, topic, last, all)));
    }
    entries = all;
    sequence = last;
  }

  /** Any thread may call this. Afterwards the file belongs to the task's successor. */
  synchronized void close() {
    closed = true;
  }

  private @Nullable Stored read() throws IOException {
    if (file == null || disk.stat(file) == null) {
      return null;
    }
    byte[] bytes = disk.readAll(file);
    try {
      Stored stored = JSON.readValue(bytes, Stored.class);
      if (stored == null || stored.version != VERSION || stored.keys.containsValue(null)) {
        throw new IllegalArgumentException("It is not a ledger of version " + VERSION);
      }
      stored.keys.keySet().forEach(Subject::parse);
      return stored;
    } catch (JsonProcessingException | IllegalArgumentException e) {
      LOG.warn(
          "{} cannot be used: {}. All of topic {} is sent again, without the drops that happened"
              + " while the task was stopped",
          Text.quote(file),
          Text.quote(Text.describe(e)),
          topic);
      return null;
    }
  }
}
