package io.iotdbwal.connect.record.layout;

import io.iotdbwal.change.DataType;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Schema;

/** The Connect schema of each of IoTDB's types. */
public final class CellSchemas {
  private static final Schema OPTIONAL_DATE = Date.builder().optional().build();

  private CellSchemas() {}

  public static Schema of(DataType type) {
    return switch (type) {
      case BOOLEAN -> Schema.OPTIONAL_BOOLEAN_SCHEMA;
      case INT32 -> Schema.OPTIONAL_INT32_SCHEMA;
      case INT64, TIMESTAMP -> Schema.OPTIONAL_INT64_SCHEMA;
      case FLOAT -> Schema.OPTIONAL_FLOAT32_SCHEMA;
      case DOUBLE -> Schema.OPTIONAL_FLOAT64_SCHEMA;
      case TEXT, STRING -> Schema.OPTIONAL_STRING_SCHEMA;
      case BLOB, OBJECT -> Schema.OPTIONAL_BYTES_SCHEMA;
      case DATE -> OPTIONAL_DATE;
    };
  }
}
