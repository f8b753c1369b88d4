package io.iotdbwal.connect.record;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.record.layout.Cell;
import io.iotdbwal.connect.record.layout.Deletes;
import io.iotdbwal.connect.record.layout.Envelope;
import io.iotdbwal.connect.record.layout.FlatLayout;
import io.iotdbwal.connect.record.layout.PointLayout;
import io.iotdbwal.connect.record.layout.RecordLayout;
import io.iotdbwal.connect.record.layout.RowLayout;
import io.iotdbwal.connect.record.layout.RowOptions;
import io.iotdbwal.connect.record.layout.StringKey;
import java.util.List;
import java.util.function.UnaryOperator;

/** A value of {@code record.format}: how much of an insert a record holds, and the layouts. */
sealed interface RecordFormat {
  /** Where deletes share a topic with inserts, their schemas must be compatible. */
  RecordLayout<Deletes> deletes();

  /** A record for each field or attribute that is not null, or for a row that has none. */
  record PerCell(RecordLayout<Cell> cells, RecordSizer sizer, RecordLayout<Deletes> deletes)
      implements RecordFormat {}

  /** A record for each row. {@code omitsNulls} leaves its null cells out of the record's schema. */
  record PerRow(RowLayouts rows, boolean omitsNulls, RecordLayout<Deletes> deletes)
      implements RecordFormat {}

  /** A record for each run of rows that share their target, columns and key. */
  record PerRun(RowLayouts runs, StringKey key, RecordLayout<Deletes> deletes)
      implements RecordFormat {}

  static RecordFormat of(ConnectorConfig config, boolean knowsTimeUnit) {
    Envelope envelope =
        new Envelope(config.format() == ConnectorConfig.Format.POINT, config.hasRegionOwners());
    StringKey key = config.keysByDevice() ? StringKey.DEVICE : StringKey.REGION;
    UnaryOperator<String> names =
        config.adjustsNamesForAvro() ? AvroNames::escape : UnaryOperator.identity();
    RowOptions options =
        new RowOptions(envelope, key, config.hasTableColumns(), config.namesTypes());
    return switch (config.format()) {
      case ROW ->
          new PerRow(
              new RowLayouts(
                  names, false, (table, fields) -> RowLayout.ROW.inserts(options, table, fields)),
              false,
              RowLayout.ROW.deletes(envelope, names));
      case TABLET ->
          new PerRun(
              new RowLayouts(
                  names,
                  false,
                  (table, fields) -> RowLayout.TABLET.inserts(options, table, fields)),
              key,
              RowLayout.TABLET.deletes(envelope, names));
      case FLAT -> {
        UnaryOperator<String> flatNames = name -> FlatLayout.fieldName(names.apply(name));
        yield new PerRow(
            new RowLayouts(
                flatNames,
                true,
                (table, fields) ->
                    FlatLayout.of(table, fields, knowsTimeUnit, config.hasRegionOwners())),
            true,
            RowLayout.ROW.deletes(envelope, flatNames));
      }
      case POINT -> {
        PointLayout points = new PointLayout(envelope, key);
        yield new PerCell(
            points.inserts(), new RecordSizer(points.inserts(), List.of()), points.deletes());
      }
    };
  }
}
