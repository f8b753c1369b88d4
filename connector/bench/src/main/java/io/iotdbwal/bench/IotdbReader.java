package io.iotdbwal.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.iotdbwal.node.WalFileName;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.iotdb.db.queryengine.plan.planner.plan.node.PlanNode;
import org.apache.iotdb.db.queryengine.plan.planner.plan.node.write.InsertRowNode;
import org.apache.iotdb.db.queryengine.plan.planner.plan.node.write.InsertTabletNode;
import org.apache.iotdb.db.queryengine.plan.planner.plan.node.write.RelationalInsertTabletNode;
import org.apache.iotdb.db.storageengine.dataregion.wal.buffer.WALEntry;
import org.apache.iotdb.db.storageengine.dataregion.wal.io.WALByteBufReader;
import org.apache.tsfile.utils.Binary;
import org.apache.tsfile.utils.BitMap;

/** Reads every value with the faster of IoTDB's two readers. Needs the server's class path. */
final class IotdbReader {
  private IotdbReader() {}

  static Tally read(Path region) throws IOException {
    Tally tally = new Tally();
    for (WalFileName name : RecordedBacklog.sealed(region)) {
      try (WALByteBufReader reader =
          new WALByteBufReader(region.resolve(name.toString()).toFile())) {
        while (reader.hasNext()) {
          PlanNode node = WALEntry.deserializeForConsensus(reader.next());
          if (node instanceof InsertTabletNode tablet) {
            add(tablet, tally);
          } else if (node instanceof InsertRowNode row) {
            add(row, tally);
          }
        }
      }
    }
    return tally;
  }

  private static void add(InsertTabletNode tablet, Tally tally) {
    boolean table = tablet instanceof RelationalInsertTabletNode;
    String path = tablet.getTargetPath().getFullPath();
    Object[] columns = tablet.getColumns();
    long[] times = tablet.getTimes();
    long[] keys = new long[tablet.getRowCount()];
    for (int row = 0; row < keys.length; row++) {
      String device = table ? ((Binary[]) columns[0])[row].getStringValue(UTF_8) : path;
      keys[row] = tally.row(device, times[row]);
    }
    for (int column = table ? 1 : 0; column < columns.length; column++) {
      tally.add(column(tablet, column, keys));
    }
  }

  private static long column(InsertTabletNode tablet, int column, long[] keys) {
    int name = tablet.getMeasurements()[column].hashCode();
    double[] values = (double[]) tablet.getColumns()[column];
    BitMap nulls = tablet.getBitMaps() == null ? null : tablet.getBitMaps()[column];
    long sum = 0;
    for (int row = 0; row < keys.length; row++) {
      if (nulls == null || !nulls.isMarked(row)) {
        sum += Tally.cell(keys[row], name, values[row]);
      }
    }
    return sum;
  }

  private static void add(InsertRowNode row, Tally tally) {
    long key = tally.row(row.getTargetPath().getFullPath(), row.getTime());
    Object[] values = row.getValues();
    for (int column = 0; column < values.length; column++) {
      if (values[column] instanceof Double value) {
        tally.add(Tally.cell(key, row.getMeasurements()[column].hashCode(), value));
      }
    }
  }
}
