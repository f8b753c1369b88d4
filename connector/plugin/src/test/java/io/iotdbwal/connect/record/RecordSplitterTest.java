package io.iotdbwal.connect.record;

import static io.iotdbwal.connect.record.Published.json;
import static io.iotdbwal.connect.record.Published.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.change.Column;
import io.iotdbwal.change.Column.Category;
import io.iotdbwal.change.Columns;
import io.iotdbwal.change.DataType;
import io.iotdbwal.change.Insert;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.record.FormatResult.RecordData;
import io.iotdbwal.connect.record.FormatResult.RejectedRow;
import io.iotdbwal.connect.record.layout.KeyedByLine;
import io.iotdbwal.node.Region;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.RegionIdentity;
import io.iotdbwal.source.SourceEvent;
import io.iotdbwal.source.SourceFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The splitter takes rows from any source, and gives them to any layout. */
class RecordSplitterTest {
  static final RegionIdentity REGION =
      new RegionIdentity("plant", "c", 1, new Region("plant-1", "plant", 1), "ms");
  private static final Columns COLUMNS =
      new Columns(
          new Column("line", DataType.STRING, Category.TAG),
          new Column("rpm", DataType.INT32, Category.FIELD),
          new Column("load", DataType.DOUBLE, Category.FIELD));
  private static final Object[] RPM = {900, null, 700};
  private static final Object[] LOAD = {0.5, Double.NaN, null};

  /** Each checkpoint is entry:row:column. */
  @ParameterizedTest
  @CsvSource({
    "row, 0:1:0 0:2:0 1:0:0",
    "point, 0:0:2 0:1:0 0:2:0 1:0:0",
    "tablet, 0:2:0 1:0:0",
  })
  void anInsertFromMemoryGivesTheRecordsOfTheSameInsertFromTheWal(
      String format, String checkpoints, @TempDir Path temp) throws Exception {
    Object[] lines = {"a", "a", "b"};
    TabletEntry logged =
        new TabletEntry("pump")
            .tag("line", lines)
            .field("rpm", DataType.INT32, RPM)
            .field("load", DataType.DOUBLE, LOAD);
    List<SourceRecord> expected =
        Published.of(
            node(temp, "plant", logged.bytes(1)), "record.format=" + format, "record.key=device");
    RecordSplitter splitter =
        new RecordFormats(
                config(Map.of("record.format", format, "record.key", "device")), null, List.of())
            .forRegion(REGION, () -> null);

    splitter.begin(event(new MemoryInsert(List.of(lines, RPM, LOAD))), Map.of());

    List<String> reached = new ArrayList<>();
    for (SourceRecord fromWal : expected) {
      assertThat(published((RecordData) splitter.next()))
          .extracting(
              SourceRecord::topic, SourceRecord::key, SourceRecord::value, SourceRecord::headers)
          .containsExactly(fromWal.topic(), fromWal.key(), fromWal.value(), fromWal.headers());
      Position at = splitter.checkpoint().position();
      reached.add(at.entry() + ":" + at.row() + ":" + at.column());
    }
    assertThat(splitter.next()).isNull();
    assertThat(reached).containsExactly(checkpoints.split(" "));
  }

  @Test
  void aKeyWithASchemaIsPublishedAndCountsTowardsTheLimit() {
    ConnectorConfig config = config(Map.of("record.max.bytes", "4096"));
    RecordFormat format =
        new RecordFormat.PerRow(
            new RowLayouts(UnaryOperator.identity(), false, (table, fields) -> KeyedByLine.LAYOUT),
            false,
            RecordFormat.of(config, true).deletes());
    RecordSplitter splitter =
        new RecordSplitter(config, format, null, new RecordBuilder(config), REGION, () -> null);
    Object[] lines = IntStream.range(3000, 4100).mapToObj("x"::repeat).toArray();
    Object[] nulls = new Object[lines.length];

    splitter.begin(event(new MemoryInsert(List.of(lines, nulls, nulls))), Map.of());

    List<SourceRecord> records = new ArrayList<>();
    FormatResult result = splitter.next();
    for (; result instanceof RecordData data; result = splitter.next()) {
      records.add(published(data));
    }
    assertThat(records.get(0).key())
        .isEqualTo(
            new Struct(KeyedByLine.LAYOUT.keySchema()).put("line", lines[0]).put("time", 1L));
    assertThat(json(records.get(0)).get("database").asText()).isEqualTo("plant");
    assertThat(SizeTest.produced(records.get(records.size() - 1))).isBetween(4096 - 400, 4096);
    assertThat(((RejectedRow) result).at().row()).isEqualTo(records.size());
  }

  static ConnectorConfig config(Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    all.put("iotdb.datanode.dir", "/unread");
    return new ConnectorConfig(all);
  }

  static SourceEvent.Changes event(Insert insert) {
    Checkpoint after =
        new Checkpoint(
            Position.ofEntry(0, 0, 1),
            0,
            Checkpoint.FileMark.NONE,
            new Checkpoint.IndexMark(1, false, false),
            0);
    return new SourceEvent.Changes(
        Position.ofEntry(0, 0, 0),
        new SourceFile(null, 0, null, null),
        1,
        List.of(insert),
        0,
        after,
        after,
        1,
        null);
  }

  private static SourceRecord published(RecordData data) {
    return new SourceRecord(
        null,
        null,
        data.topic(),
        null,
        data.keySchema(),
        data.key(),
        data.valueSchema(),
        data.value(),
        null,
        data.headers());
  }

  /** Rows of table {@code pump}, given column by column. Their times count from 1. */
  private record MemoryInsert(List<Object[]> cells) implements Insert {
    @Override
    public boolean table() {
      return true;
    }

    @Override
    public String target() {
      return "pump";
    }

    @Override
    public Columns columns() {
      return COLUMNS;
    }

    @Override
    public int rows() {
      return cells.get(0).length;
    }

    @Override
    public long time(int row) {
      return row + 1L;
    }

    @Override
    public boolean isNull(int row, int column) {
      return value(row, column) == null;
    }

    @Override
    public Object value(int row, int column) {
      return cells.get(column)[row];
    }

    @Override
    public long bits(int row, int column) {
      Object value = value(row, column);
      return value instanceof Double wide ? Double.doubleToRawLongBits(wide) : (Integer) value;
    }

    @Override
    public byte[] textBytes(int row, int column) {
      return ((String) value(row, column)).getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public int length(int row, int column) {
      if (value(row, column) instanceof String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
      }
      return isNull(row, column) ? 0 : COLUMNS.get(column).type().width();
    }
  }
}
