package io.iotdbwal.verify;

import io.iotdbwal.client.apply.Source;
import java.nio.ByteBuffer;

/**
 * Where a change stands among the others of its topic.
 *
 * @param origin the origin's number
 * @param scan the number of the last scan that had begun when the record was read, or 0
 * @param fromLog false for a record of a resync
 */
record Stamp(
    int origin,
    int partition,
    long offset,
    long epoch,
    long file,
    long entry,
    int row,
    int scan,
    boolean fromLog) {
  static Stamp of(int origin, int partition, long offset, Source source, int scan) {
    return new Stamp(
        origin,
        partition,
        offset,
        source.epoch(),
        source.file(),
        source.entry(),
        source.row(),
        scan,
        source.snapshot() == null);
  }

  /** Kafka's order where there is one, and else that of the positions. For one origin only. */
  int order(Stamp other) {
    if (partition == other.partition) {
      return Long.compare(offset, other.offset);
    } else if (epoch != other.epoch) {
      return Long.compare(epoch, other.epoch);
    } else if (file != other.file) {
      return Long.compare(file, other.file);
    }
    return entry != other.entry
        ? Long.compare(entry, other.entry)
        : Integer.compare(row, other.row);
  }

  void write(ByteBuffer out) {
    out.putInt(origin).putInt(partition).putLong(epoch).putLong(file).putLong(entry);
    out.putInt(row).putLong(offset).put((byte) scan).put((byte) (fromLog ? 1 : 0));
  }

  static Stamp read(ByteBuffer in) {
    int origin = in.getInt();
    int partition = in.getInt();
    long epoch = in.getLong();
    long file = in.getLong();
    long entry = in.getLong();
    int row = in.getInt();
    return new Stamp(
        origin, partition, in.getLong(), epoch, file, entry, row, in.get(), in.get() != 0);
  }
}
