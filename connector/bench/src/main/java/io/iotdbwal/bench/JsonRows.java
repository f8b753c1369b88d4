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

/** Tallies the rows in JSON records, where a row has a scalar and a tablet has an array. */
final class JsonRows {
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER).build();

  final Tally tally = new Tally();

  private final List<String> devices = new ArrayList<>();
  private long[] times = new long[1];
  private int rows;

  /** Tallies one record, and returns the time of its first row. */
  long add(byte[] json) {
    devices.clear();
    rows = 0;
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
  }

  private void fields(JsonParser in) throws IOException {
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      if (in.nextToken() == JsonToken.VALUE_NULL) {
        continue;
      }
      switch (name) {
        case "device" -> each(in, row -> devices.add(in.getText()));
        case "time" -> rows = each(in, row -> time(row, in.getLongValue()));
        case "tags" -> fields(in);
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
    Arrays.setAll(keys, row -> tally.row(devices.get(devices.size() > 1 ? row : 0), times[row]));
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      int column = name.hashCode();
      in.nextToken();
      each(in, row -> tally.add(Tally.cell(keys[row], column, in.getDoubleValue())));
    }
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
