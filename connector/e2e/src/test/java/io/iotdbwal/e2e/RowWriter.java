package io.iotdbwal.e2e;

import io.iotdbwal.testing.servers.IotdbClient;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.write.record.Tablet;
import org.apache.tsfile.write.schema.IMeasurementSchema;
import org.apache.tsfile.write.schema.MeasurementSchema;

/**
 * Writes rows, and records what was sent and what IoTDB acknowledged. Each row has a unique time.
 */
final class RowWriter {
  /** A request of this many rows fills a 4 KiB file. */
  static final int ROWS_TO_ROLL = 200;

  private static final List<IMeasurementSchema> COLUMNS =
      List.of(
          new MeasurementSchema("n", TSDataType.INT64),
          new MeasurementSchema("x", TSDataType.DOUBLE),
          new MeasurementSchema("note", TSDataType.TEXT));

  /** Requests are numbered from 1, like the search indexes of a region that gets them all. */
  record Row(
      int request, String database, String device, long time, long n, double x, String note) {}

  private final Map<Long, Row> sent = new ConcurrentHashMap<>();
  private final Collection<Row> acknowledged = new ConcurrentLinkedQueue<>();
  private final AtomicInteger requests = new AtomicInteger();
  private final AtomicLong times = new AtomicLong();

  /** Sends one tablet. If that throws, its rows may or may not have been written. */
  List<Row> write(IotdbClient client, String database, int count) {
    int request = requests.incrementAndGet();
    Random random = new Random(request);
    String device = database + ".d" + request % 2;
    long first = times.getAndAdd(count);
    Tablet tablet = new Tablet(device, COLUMNS, count);
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String note = i % 3 == 2 ? null : "温度 " + random.nextInt(1000);
      Row row =
          new Row(
              request, database, device, first + i, random.nextLong(), random.nextGaussian(), note);
      tablet.addTimestamp(i, row.time());
      tablet.addValue(i, 0, row.n());
      tablet.addValue(i, 1, row.x());
      if (note != null) {
        tablet.addValue(i, 2, note);
      }
      sent.put(row.time(), row);
      rows.add(row);
    }
    client.insert(tablet);
    acknowledged.addAll(rows);
    return rows;
  }

  /** The row that was sent with this time, or null. */
  Row sent(long time) {
    return sent.get(time);
  }

  List<Row> acknowledged() {
    return List.copyOf(acknowledged);
  }
}
