package io.iotdbwal.connect.record;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.change.Column;
import io.iotdbwal.change.Columns;
import io.iotdbwal.change.DataType;
import io.iotdbwal.change.Insert;
import io.iotdbwal.connect.record.FormatResult.RecordData;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** In a heap of 64 MiB, where the wide tablet's cells would not fit all at once. */
@Tag("small-heap")
class WideTabletHeapTest {
  @Test
  void aWideTabletAfterANarrowOneIsReadARecordAtATime() {
    RecordSplitter splitter =
        new RecordFormats(
                RecordSplitterTest.config(Map.of("record.format", "tablet")), null, List.of())
            .forRegion(RecordSplitterTest.REGION, () -> null);
    splitter.begin(RecordSplitterTest.event(new Flags(1)), Map.of());
    assertThat(splitter.next()).isInstanceOf(RecordData.class);
    assertThat(splitter.next()).isNull();

    splitter.begin(RecordSplitterTest.event(new Flags(1000)), Map.of());

    assertThat(splitter.next()).isInstanceOf(RecordData.class);
    assertThat(splitter.position().row()).isBetween(100, 200);
  }

  /** 20,000 rows in which every cell is true. */
  private record Flags(Columns columns) implements Insert {
    Flags(int width) {
      this(
          new Columns(
              IntStream.range(0, width)
                  .mapToObj(i -> new Column("c" + i, DataType.BOOLEAN, Column.Category.FIELD))
                  .toArray(Column[]::new)));
    }

    @Override
    public boolean table() {
      return true;
    }

    @Override
    public String target() {
      return "flags";
    }

    @Override
    public int rows() {
      return 20_000;
    }

    @Override
    public long time(int row) {
      return row;
    }

    @Override
    public boolean isNull(int row, int column) {
      return false;
    }

    @Override
    public Object value(int row, int column) {
      return true;
    }

    @Override
    public long bits(int row, int column) {
      return 1;
    }

    @Override
    public byte[] textBytes(int row, int column) {
      throw new UnsupportedOperationException();
    }

    @Override
    public int length(int row, int column) {
      return 1;
    }
  }
}
