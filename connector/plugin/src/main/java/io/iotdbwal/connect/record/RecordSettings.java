package io.iotdbwal.connect.record;

import io.iotdbwal.connect.config.ConnectorConfig;

/** The settings that every format follows. */
record RecordSettings(
    int maxBytes, boolean keysByDevice, boolean avroNames, boolean nullifiesFloats) {

  static RecordSettings of(ConnectorConfig config) {
    return new RecordSettings(
        config.maxRecordBytes(),
        config.keysByDevice(),
        // A point names its column in a value, which may be any text.
        config.adjustsNamesForAvro() && config.format() != ConnectorConfig.Format.POINT,
        config.nullifiesSpecialFloats());
  }

  /** A column's name in records. */
  String fieldName(String column) {
    return avroNames ? AvroNames.escape(column) : column;
  }
}
