package io.iotdbwal.connect.record;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.record.layout.Cell;
import io.iotdbwal.connect.record.layout.Deletes;
import io.iotdbwal.connect.record.layout.FlatLayout;
import io.iotdbwal.connect.record.layout.PointLayout;
import io.iotdbwal.connect.record.layout.RecordLayout;
import io.iotdbwal.connect.record.layout.Row;
import io.iotdbwal.connect.record.layout.RowLayout;
import io.iotdbwal.connect.record.layout.RowOptions;
import io.iotdbwal.connect.record.layout.StringKey;
import io.iotdbwal.connect.record.layout.TabletLayout;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Schema;

/** A value of {@code record.format}: how much of an insert a record holds, and the layouts. */
sealed interface RecordFormat {
  /** Where deletes share a topic with inserts, their schemas must be compatible. */
  RecordLayout<Deletes> deletes();

  /** A record for each field or attribute that is not null, or for a row that has none. */
  record PerCell(RecordLayout<Cell> cells, RecordSizer sizer, RecordLayout<Deletes> deletes)
      implements RecordFormat {}

  /** A record for each row. {@code omitsNulls} leaves its null cells out of the record's schema. */
  record PerRow(RowLayouts<Row> rows, boolean omitsNulls, RecordLayout<Deletes> deletes)
      implements RecordFormat {}

  /** A record for each run of rows that share their target, columns and key. */
  record PerRun(RowLayouts<List<Row>> runs, RecordLayout<Deletes> deletes)
      implements RecordFormat {}

  static RecordFormat of(ConnectorConfig config, Schema source, boolean knowsTimeUnit) {
    StringKey key = config.keysByDevice() ? StringKey.DEVICE : StringKey.REGION;
    UnaryOperator<String> names =
        config.adjustsNamesForAvro() ? AvroNames::escape : UnaryOperator.identity();
    RowOptions options = new RowOptions(source, key, config.hasTableColumns(), config.namesTypes());
    return switch (config.format()) {
      case ROW ->
          new PerRow(
              new RowLayouts<>(
                  names, false, (table, fields) -> new RowLayout(options, table, fields)),
              false,
              RowLayout.deletes(source, names));
      case TABLET ->
          new PerRun(
              new RowLayouts<>(
                  names, false, (table, fields) -> new TabletLayout(options, table, fields)),
              TabletLayout.deletes(source, names));
      case FLAT -> {
        UnaryOperator<String> flatNames = name -> FlatLayout.fieldName(names.apply(name));
        yield new PerRow(
            new RowLayouts<>(
                flatNames,
                true,
                (table, fields) ->
                    new FlatLayout(table, fields, knowsTimeUnit, config.hasRegionOwners())),
            true,
            RowLayout.deletes(source, flatNames));
      }
      case POINT -> {
        PointLayout points = new PointLayout(source, key);
        yield new PerCell(points, new RecordSizer(points, List.of()), points.deletes());
      }
    };
  }
}
