package io.iotdbwal.model.resync;

import io.iotdbwal.change.Delete;
import io.iotdbwal.change.DeviceId;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.change.TreeDelete;
import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.TsFileBuilder;
import io.iotdbwal.testing.Wire;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The bytes that IoTDB writes for the model's changes and files. Every table has one tag. */
final class Formats {
  static final String TAG = "unit";
  static final int NODE = 1;

  private static final int STRING = 11;

  private Formats() {}

  static byte[] insert(long memtable, long index, Rows.Key key, Map<String, Long> values) {
    boolean table = key.device().table();
    Wire entry = new Wire().i8(4).i64(memtable).i16(table ? 2001 : 14).i64(index);
    entry.i64(key.time()).str(key.device().target()).i32(values.size() + (table ? 1 : 0));
    if (table) {
      entry.schema(TAG, STRING);
    }
    values.keySet().forEach(column -> entry.schema(column, Entries.INT64));
    if (table) {
      entry.i8(STRING).str(key.device().tag(1));
    }
    values.values().forEach(value -> entry.i8(Entries.INT64).i64(value));
    entry.i8(table ? 1 : 0);
    if (table) {
      entry.i8(0);
      values.keySet().forEach(column -> entry.i8(3));
    }
    return entry.bytes();
  }

  static byte[] delete(long memtable, long index, Delete delete) {
    if (delete instanceof TreeDelete tree) {
      Wire entry = new Wire().i8(6).i64(memtable).i16(44).i64(index);
      return entry.i32(1).str(tree.path()).i64(tree.from()).i64(tree.to()).bytes();
    }
    return new Wire()
        .i8(11)
        .i64(memtable)
        .i16(2003)
        .i64(index)
        .zvar(1)
        .raw(deletions(List.of(delete)))
        .bytes();
  }

  static byte[] deletions(List<Delete> deletes) {
    Wire file = new Wire();
    for (Delete delete : deletes) {
      if (delete instanceof TableDelete table) {
        file.i8(0).i64(table.from()).i64(table.to()).vstr(table.table());
        if (table.match().isEmpty()) {
          file.i8(0);
        } else {
          file.i8(2).vstr(table.match().get(0).value()).zvar(1);
        }
        file.zvar(table.columns().size());
        table.columns().forEach(file::vstr);
      } else {
        file.i8(1).i64(delete.from()).i64(delete.to()).vstr(((TreeDelete) delete).path());
      }
    }
    return file.bytes();
  }

  static byte[] tsFile(Rows rows) throws IOException {
    TsFileBuilder file = new TsFileBuilder().pageRows(4).compression("UNCOMPRESSED");
    rows.cells.keySet().stream()
        .map(Rows.Key::device)
        .filter(DeviceId::table)
        .map(DeviceId::target)
        .distinct()
        .forEach(table -> file.table(table, TAG));
    rows.cells.forEach((key, values) -> file.row(key.device(), key.time(), values));
    return file.seal();
  }

  /** An index or a mark of 0 is none. {@code node} accepted the writes. */
  static byte[] resource(Rows rows, int node, long searchIndex, long mark) {
    Map<DeviceId, TimeRange> spans = new LinkedHashMap<>();
    rows.cells
        .keySet()
        .forEach(
            key ->
                spans.merge(key.device(), new TimeRange(key.time(), key.time()), TimeRange::span));
    Wire file = new Wire().i8(1, 3).i32(spans.size());
    spans.values().forEach(span -> file.i64(span.from()).i64(span.to()));
    int place = 0;
    for (DeviceId device : spans.keySet()) {
      file.deviceId(
          Stream.concat(Stream.of(device.target()), device.tags().stream()).toArray(String[]::new));
      file.i32(place++);
    }
    file.i64(0).i64(0).i32(-1).i8(1).i16(5).i32((searchIndex > 0 ? 1 : 0) + (mark > 0 ? 1 : 0));
    if (searchIndex > 0) {
      file.i16(2).i16(2).i32(1).i32(node).i64(searchIndex);
    }
    if (mark > 0) {
      file.i16(4).i16(4).i32(1).i32(NODE).i16(3).i32(0).i64(mark);
    }
    return file.bytes();
  }

  static byte[] newCheckpoint(long highestId) {
    Wire file = new Wire().raw("V2-WAL".getBytes(StandardCharsets.US_ASCII));
    return file.i8(0)
        .bin(new Wire().i64(highestId).bytes())
        .i8(0)
        .bin(new Wire().i8(0).i32(0).bytes())
        .bytes();
  }

  static byte[] checkpointRecord(boolean flushed, long memtable, Path tsFile, long firstVersion) {
    Wire record = new Wire().i8(flushed ? 2 : 1).i32(1).i64(memtable);
    return new Wire().i8(0).bin(record.str(tsFile.toString()).i64(firstVersion).bytes()).bytes();
  }
}
