package io.iotdbwal.connection;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.iotdb.service.rpc.thrift.TSExecuteStatementResp;
import org.apache.tsfile.block.column.Column;
import org.apache.tsfile.read.common.block.TsBlock;
import org.apache.tsfile.read.common.block.column.TsBlockSerde;
import org.apache.tsfile.utils.Binary;
import org.jspecify.annotations.Nullable;

/** Turns the column blocks of one query into rows. */
final class Answer {
  /** In rows. IoTDB has no limit in bytes, so later fetches are sized from the rows seen. */
  static final int FIRST_FETCH = 100;

  private static final int MAX_FETCH = 20_000;
  private static final long FETCH_BYTES = 2 << 20;

  private final TsBlockSerde serde = new TsBlockSerde();
  private final List<String> names;
  private final int[] places;
  private int nextFetch = FIRST_FETCH;

  Answer(TSExecuteStatementResp header) {
    names = List.copyOf(header.getColumns());
    places = places(header);
  }

  /** Where each column is in a block. Release 1.3 says so by name, and later ones by number. */
  private static int[] places(TSExecuteStatementResp header) {
    if (header.getColumnIndex2TsBlockColumnIndexListSize() > 0) {
      return header.getColumnIndex2TsBlockColumnIndexList().stream().mapToInt(i -> i).toArray();
    }
    if (header.getColumnNameIndexMapSize() > 0) {
      Map<String, Integer> byName = header.getColumnNameIndexMap();
      return header.getColumns().stream()
          .mapToInt(name -> Objects.requireNonNull(byName.get(name), name))
          .toArray();
    }
    return IntStream.range(0, header.getColumnsSize()).toArray();
  }

  List<String> names() {
    return names;
  }

  int nextFetch() {
    return nextFetch;
  }

  /** Gives the rows of one fetch. */
  void give(List<ByteBuffer> blocks, Consumer<Row> consumer) {
    long bytes = 0;
    long rows = 0;
    for (ByteBuffer encoded : blocks) {
      bytes += encoded.remaining();
      Cursor cursor = new Cursor(serde.deserialize(encoded));
      int count = cursor.block.getPositionCount();
      rows += count;
      for (; cursor.row < count; cursor.row++) {
        consumer.accept(cursor);
      }
    }
    if (rows > 0) {
      nextFetch = (int) Math.max(1, Math.min(MAX_FETCH, rows * FETCH_BYTES / bytes));
    }
  }

  private final class Cursor implements Row {
    final TsBlock block;
    int row;

    Cursor(TsBlock block) {
      this.block = block;
    }

    @Override
    public List<String> names() {
      return names;
    }

    @Override
    public long time() {
      return block.getTimeByIndex(row);
    }

    @Override
    public @Nullable Object value(int index) {
      Column column = block.getColumn(places[index]);
      if (column.isNull(row)) {
        return null;
      }
      Object value = column.getObject(row);
      return value instanceof Binary binary ? binary.getValues() : value;
    }
  }
}
