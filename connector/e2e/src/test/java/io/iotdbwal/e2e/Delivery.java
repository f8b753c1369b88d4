package io.iotdbwal.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.List;

/**
 * Where one data record came from.
 *
 * @param reason its {@code source.snapshot}, which is null for the log
 * @param row the device and time of an insert, or null for a delete
 * @param sentAt the producer's clock
 */
record Delivery(String region, Position position, String reason, RowId row, long sentAt) {
  record RowId(List<String> device, long time) {}

  record Position(long epoch, long file, long entry, int row) implements Comparable<Position> {
    private static final Comparator<Position> ORDER =
        Comparator.comparingLong(Position::epoch)
            .thenComparingLong(Position::file)
            .thenComparingLong(Position::entry)
            .thenComparingInt(Position::row);

    static Position of(JsonNode source) {
      return new Position(
          source.required("epoch").asLong(),
          source.required("file").asLong(),
          source.required("entry").asLong(),
          source.required("row").asInt());
    }

    @Override
    public int compareTo(Position other) {
      return ORDER.compare(this, other);
    }
  }

  boolean isResync() {
    return reason != null;
  }
}
