package io.iotdbwal.verify;

import java.nio.ByteBuffer;

/**
 * Where a change stands among the others of its topic.
 *
 * @param origin the origin's number
 * @param region the {@link Evidence#regionNumberOf number} of its region
 * @param term the record's own under device keys. Under region keys, where arrival decides, the
 *     highest of its region and topic so far. {@link #NO_TERM} if the record has none
 * @param scan the number of the last scan that had begun when the record was read, or 0
 * @param fromLog false for a record of a resync or of an old owner, which repeats what IoTDB did at
 *     an unknown time
 */
record Stamp(
    int origin,
    int region,
    long term,
    int partition,
    long offset,
    long epoch,
    long file,
    long entry,
    int row,
    int scan,
    boolean fromLog) {
  static final long NO_TERM = Long.MIN_VALUE;

  /** The number that its deletes are kept under: the region's with a term, or else the origin's. */
  int sender() {
    return term == NO_TERM ? origin : region;
  }

  /** Whether two changes have an {@link #order}. */
  boolean isOrderedWith(Stamp other) {
    return origin == other.origin
        || (region == other.region && (term != NO_TERM || other.term != NO_TERM));
  }

  /** That of the terms, then Kafka's order where there is one, and else that of the positions. */
  int order(Stamp other) {
    if (term != other.term) {
      return Long.compare(term, other.term);
    } else if (partition == other.partition) {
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
    out.putInt(origin).putInt(region).putLong(term);
    out.putInt(partition).putLong(epoch).putLong(file).putLong(entry);
    out.putInt(row).putLong(offset).put((byte) scan).put((byte) (fromLog ? 1 : 0));
  }

  static Stamp read(ByteBuffer in) {
    int origin = in.getInt();
    int region = in.getInt();
    long term = in.getLong();
    int partition = in.getInt();
    long epoch = in.getLong();
    long file = in.getLong();
    long entry = in.getLong();
    int row = in.getInt();
    return new Stamp(
        origin,
        region,
        term,
        partition,
        in.getLong(),
        epoch,
        file,
        entry,
        row,
        in.get(),
        in.get() != 0);
  }
}
