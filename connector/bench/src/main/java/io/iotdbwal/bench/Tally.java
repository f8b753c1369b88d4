package io.iotdbwal.bench;

import io.iotdbwal.testing.servers.SandboxException;

/**
 * A count of rows, and a checksum that ties each value to its device, time and column. The order of
 * rows and cells does not matter, so each reader may take the one that suits it.
 */
final class Tally {
  private long rows;
  private long checksum;

  Tally() {}

  Tally(long rows, long checksum) {
    this.rows = rows;
    this.checksum = checksum;
  }

  /** A cell's term of the checksum. {@code column} is the hash code of its name. */
  static long cell(long rowKey, int column, double value) {
    long bits = Double.doubleToRawLongBits(value);
    return (bits ^ (bits >>> 32) ^ 1) * (rowKey + 2L * column);
  }

  /** Counts a row, and returns the key for its cells. */
  long row(String device, long time) {
    long hash = (time * 1_000_003 + device.hashCode()) * 0x9E3779B97F4A7C15L;
    long key = (hash ^ (hash >>> 32)) | 1;
    rows++;
    checksum += key;
    return key;
  }

  /** Adds one {@link #cell}, or the sum of several. */
  void add(long cells) {
    checksum += cells;
  }

  void addAll(Tally other) {
    rows += other.rows;
    checksum += other.checksum;
  }

  long rows() {
    return rows;
  }

  long checksum() {
    return checksum;
  }

  Tally times(int copies) {
    return new Tally(rows * copies, checksum * copies);
  }

  /** Fails the run unless these are the expected rows. */
  void require(Tally expected, String run) {
    if (rows != expected.rows) {
      throw new SandboxException(run + " gave " + rows + " rows, not " + expected.rows);
    }
    if (checksum != expected.checksum) {
      throw new SandboxException(
          "%s gave %d rows with checksum %x, not %x"
              .formatted(run, rows, checksum, expected.checksum));
    }
  }
}
