package io.iotdbwal.bench;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import io.iotdbwal.testing.servers.SandboxException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tallies the rows in JSON records, where a row has a scalar and a tablet has an array. */
final class JsonRows {
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER).build();

  final Tally tally = new Tally();

  /** The rows from {@code laterFrom} on, which are not in {@link #tally}. */
  final Tally later = new Tally();

  private final long laterFrom;
  private final List<String> devices = new ArrayList<>();
  private long[] times = new long[1];
  private int rows;
  private long epoch;
  private @Nullable String snapshot;

  JsonRows() {
    this(Long.MAX_VALUE);
  }

  JsonRows(long laterFrom) {
    this.laterFrom = laterFrom;
  }

  /** Tallies one record, and returns the time of its first row. */
  long add(byte[] json) {
    devices.clear();
    rows = 0;
    snapshot = null;
    try (JsonParser in = JSON.createParser(json)) {
      in.nextToken();
      fields(in);
      return times[0];
    } catch (IOException | IndexOutOfBoundsException e) {
      throw new SandboxException("A record does not hold rows: " + e.getMessage(), e);
    }
  }

  void addAll(JsonRows other) {
    tally.addAll(other.tally);
    later.addAll(other.later);
  }

  /** Of the last record's first row. */
  String device() {
    return devices.get(0);
  }

  /** Of the last record's first row. */
  long time() {
    return times[0];
  }

  /** The last record's {@code source.epoch}. */
  long epoch() {
    return epoch;
  }

  /** The last record's {@code source.snapshot}. */
  @Nullable String snapshot() {
    return snapshot;
  }

  private void fields(JsonParser in) throws IOException {
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      if (in.nextToken() == JsonToken.VALUE_NULL) {
        continue;
      }
      switch (name) {
        case "device" -> each(in, row -> devices.add(in.getText()));
        case "time" -> rows = each(in, row -> time(row, in.getLongValue()));
        case "tags", "source" -> fields(in);
        case "epoch" -> epoch = in.getLongValue();
        case "snapshot" -> snapshot = in.getText();
        case "values" -> values(in);
        default -> in.skipChildren();
      }
    }
  }

  private void time(int row, long time) {
    if (row == times.length) {
      times = Arrays.copyOf(times, 2 * row);
    }
    times[row] = time;
  }

  private void values(JsonParser in) throws IOException {
    long[] keys = new long[rows];
    Arrays.setAll(
        keys, row -> tallyOf(row).row(devices.get(devices.size() > 1 ? row : 0), times[row]));
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      int column = name.hashCode();
      in.nextToken();
      each(in, row -> tallyOf(row).add(Tally.cell(keys[row], column, in.getDoubleValue())));
    }
  }

  private Tally tallyOf(int row) {
    return times[row] < laterFrom ? tally : later;
  }

  /** Visits a scalar, or each element of an array, and returns how many there were. */
  private static int each(JsonParser in, Element element) throws IOException {
    if (!in.isExpectedStartArrayToken()) {
      element.read(0);
      return 1;
    }
    int row = 0;
    while (in.nextToken() != JsonToken.END_ARRAY) {
      element.read(row++);
    }
    return row;
  }

  private interface Element {
    void read(int row) throws IOException;
  }
}
