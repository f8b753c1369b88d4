package io.iotdbwal.bench;

import io.iotdbwal.testing.servers.SandboxException;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * The records of one run as a consumer finds them. The rate is available only after the rows are
 * checked.
 */
final class Delivery {
  private final JsonRows rows = new JsonRows();
  private final CRC32C bytes = new CRC32C();
  private long firstMillis = -1;
  private long lastMillis = -1;
  private long rowsAtFirst;

  /**
   * A run whose rows were right.
   *
   * @param rate rows a second, from the broker's first append to its last
   * @param digest of all keys and values in their order
   */
  record Checked(double rate, long digest) {}

  /** Takes a record, and returns the time of its first row. */
  long add(long appendMillis, byte[] key, byte[] value) {
    long time = rows.add(value);
    note(appendMillis, key, value);
    if (appendMillis == firstMillis) {
      // These were made before the clock started, so they are not in the rate.
      rowsAtFirst = rows.tally.rows();
    }
    return time;
  }

  /** The same for many, parsed on every core: checking takes longer than sending. */
  void addAll(List<ConsumerRecord<byte[], byte[]>> records) {
    if (lastMillis <= firstMillis) {
      records.forEach(record -> add(record.timestamp(), record.key(), record.value()));
      return;
    }
    records.forEach(record -> note(record.timestamp(), record.key(), record.value()));
    rows.addAll(
        records.parallelStream()
            .map(ConsumerRecord::value)
            .collect(JsonRows::new, JsonRows::add, JsonRows::addAll));
  }

  long rows() {
    return rows.tally.rows();
  }

  Checked check(Tally expected, String run) {
    rows.tally.require(expected, run);
    if (lastMillis <= firstMillis) {
      throw new SandboxException(run + " was too short to time. Raise --scale");
    }
    return new Checked(
        (rows() - rowsAtFirst) * 1000.0 / (lastMillis - firstMillis), bytes.getValue());
  }

  private void note(long appendMillis, byte[] key, byte[] value) {
    bytes.update(key);
    bytes.update(value);
    firstMillis = firstMillis < 0 ? appendMillis : firstMillis;
    lastMillis = appendMillis;
  }
}
