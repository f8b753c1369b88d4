package io.iotdbwal.e2e;

import io.iotdbwal.e2e.Rows.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.tsfile.exception.write.WriteProcessException;
import org.apache.tsfile.file.metadata.TableSchema;
import org.apache.tsfile.write.TsFileWriter;
import org.apache.tsfile.write.schema.IMeasurementSchema;

/** Writes TsFiles for IoTDB to load. */
final class TsFiles {
  private TsFiles() {}

  /** The devices must differ, and be of one model. */
  static void write(Path file, List<Rows> devices) {
    try (TsFileWriter writer = new TsFileWriter(file.toFile())) {
      if (devices.get(0).device().inTable()) {
        writer.registerTableSchema(
            new TableSchema("pump", Rows.TABLE_COLUMNS, Rows.TABLE_TYPES, Rows.TABLE_CATEGORIES));
      }
      for (Rows rows : devices) {
        if (rows.device().inTable()) {
          writer.writeTable(rows.tablet());
        } else if (rows.device().kind() == Kind.ALIGNED) {
          writer.registerAlignedTimeseries(rows.device().path(), Rows.FIELDS);
          writer.writeAligned(rows.tablet());
        } else {
          for (IMeasurementSchema field : Rows.FIELDS) {
            writer.registerTimeseries(rows.device().path(), field);
          }
          writer.writeTree(rows.tablet());
        }
      }
    } catch (IOException | WriteProcessException e) {
      throw new AssertionError("Cannot write " + file, e);
    }
  }
}
