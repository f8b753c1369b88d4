package io.iotdbwal.bench;

import io.iotdbwal.change.Insert;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;

/**
 * Reads every value with the connector's decoder. Like IoTDB's reader, it boxes no tablet's
 * numbers.
 */
final class OurReader {
  private OurReader() {}

  static Tally read(Path region) throws IOException {
    Tally tally = new Tally();
    WalFiles.read(region, (file, entry, index, insert) -> add(insert, tally));
    return tally;
  }

  private static void add(Insert insert, Tally tally) {
    long[] keys = new long[insert.rows()];
    for (int row = 0; row < keys.length; row++) {
      String device = insert.table() ? (String) value(insert, row, 0) : insert.target();
      keys[row] = tally.row(device, insert.time(row));
    }
    for (int column = insert.table() ? 1 : 0; column < insert.columns().size(); column++) {
      tally.add(column(insert, column, keys));
    }
  }

  private static long column(Insert insert, int column, long[] keys) {
    int name = insert.columns().get(column).name().hashCode();
    long sum = 0;
    for (int row = 0; row < keys.length; row++) {
      if (!insert.isNull(row, column)) {
        sum += Tally.cell(keys[row], name, Double.longBitsToDouble(insert.bits(row, column)));
      }
    }
    return sum;
  }

  private static Object value(Insert insert, int row, int column) {
    return Objects.requireNonNull(insert.value(row, column));
  }
}
