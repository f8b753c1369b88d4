package io.iotdbwal.sandbox.bench;

import io.iotdbwal.sandbox.SandboxException;
import java.util.zip.CRC32C;

/** The records of one run as a consumer finds them. Its rate cannot be had unchecked. */
final class Delivery {
  private final JsonRows rows = new JsonRows();
  private final CRC32C bytes = new CRC32C();
  private long firstMillis = -1;
  private long lastMillis;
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
    bytes.update(key);
    bytes.update(value);
    if (firstMillis < 0 || appendMillis == firstMillis) {
      // These were made before the clock started, so they are not in the rate.
      firstMillis = appendMillis;
      rowsAtFirst = rows.tally.rows();
    }
    lastMillis = appendMillis;
    return time;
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
}
