package io.iotdbwal.tsfile;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.io.Text;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.tsfile.compatibility.DeserializeConfig;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.file.metadata.IChunkMetadata;
import org.apache.tsfile.file.metadata.TimeseriesMetadata;
import org.apache.tsfile.file.metadata.statistics.Statistics;

/** One device in one sealed file. */
record FileDevice(
    FileContent file, Footer footer, DeleteIndex deletions, DeviceKey key, Span measurements) {
  /**
   * The chunks that have times in a range.
   *
   * @param any whether there is one, deleted or not
   * @param groups those that are not wholly deleted in that range
   */
  record Chunks(boolean any, List<ChunkGroup> groups) {}

  /** Reads the device's part of the index. */
  Chunks chunks(TimeRange range) throws IOException {
    return file.reading(() -> "the index of " + Text.quote(key), () -> select(series(), range));
  }

  /** The names of the device's tags: the proven ones, or this file's, or else another file's. */
  List<String> tags(TagNames others) throws IOException {
    String table = key.id().target();
    int count = key.id().tags().size();
    List<String> proven = others.proven(file.name(), table);
    if (!proven.isEmpty() && proven.size() >= count) {
      return proven;
    }
    List<String> own = footer.tags(table);
    if (own.size() >= count) {
      return own;
    }
    // These need not start with its own, which can be those of a table that was dropped.
    List<String> names = others.find(table, count);
    return file.reading(
        () -> "the tags of " + Text.quote(key),
        () -> {
          if (names.size() < count) {
            throw new IOException(
                ("it names %s of these %s tags, and no newer file names the rest. Insert a row into"
                        + " table %s in this region, and run FLUSH")
                    .formatted(own.size(), count, Text.quote(table)));
          }
          return names;
        });
  }

  private Chunks select(List<TimeseriesMetadata> series, TimeRange range) throws IOException {
    DeviceDeletes deletes = deletions.of(key.id(), 0);
    boolean aligned = series.get(0).getTsDataType() == TSDataType.VECTOR;
    if (key.id().table() && !aligned) {
      throw FileContent.damage("a table's device has no time column");
    }
    boolean any = false;
    List<ChunkGroup> groups = new ArrayList<>();
    for (TimeseriesMetadata timed : aligned ? series.subList(0, 1) : series) {
      List<TimeseriesMetadata> columns =
          aligned ? series.subList(1, series.size()) : List.of(timed);
      int count = timed.getChunkMetadataList().size();
      if (columns.stream().anyMatch(column -> column.getChunkMetadataList().size() != count)) {
        throw FileContent.damage("its aligned series have different numbers of chunks");
      }
      for (int i = 0; i < count; i++) {
        SeriesChunk times = SeriesChunk.of(this, timed.getChunkMetadataList().get(i));
        TimeRange wanted = times.isEmpty() ? null : range.within(times.first(), times.last());
        if (wanted == null) {
          continue;
        }
        any = true;
        DeletedTimes rows = deletes.ofRows(wanted);
        List<ChunkGroup.Values> values = values(columns, i, wanted, deletes);
        if (key.id().table() ? !rows.covers(wanted) : !values.isEmpty()) {
          groups.add(new ChunkGroup(times, wanted, rows, values));
        }
      }
    }
    return new Chunks(any, groups);
  }

  private List<ChunkGroup.Values> values(
      List<TimeseriesMetadata> columns, int index, TimeRange wanted, DeviceDeletes deletes)
      throws IOException {
    List<ChunkGroup.Values> values = new ArrayList<>(columns.size());
    for (TimeseriesMetadata column : columns) {
      SeriesChunk chunk = SeriesChunk.of(this, column.getChunkMetadataList().get(index));
      DeletedTimes deleted = deletes.ofCells(chunk.name(), chunk.offset(), wanted);
      if (!chunk.isEmpty() && !deleted.covers(wanted)) {
        values.add(new ChunkGroup.Values(chunk, deleted));
      }
    }
    return values;
  }

  private List<TimeseriesMetadata> series() throws IOException {
    List<TimeseriesMetadata> series = new ArrayList<>();
    collect(measurements, series, footer.config());
    if (series.isEmpty()) {
      throw FileContent.damage("the device has no series");
    }
    return series;
  }

  private void collect(Span span, List<TimeseriesMetadata> series, DeserializeConfig config)
      throws IOException {
    IndexNode node = new IndexNode(file, span, false, config);
    for (int i = 0; i < node.size(); i++) {
      int first = series.size();
      Span child = node.child(i);
      if (node.isLeaf()) {
        ByteBuffer bytes = file.read(child.start(), child.end());
        while (bytes.hasRemaining()) {
          series.add(checked(TimeseriesMetadata.deserializeFrom(bytes, true)));
        }
      } else {
        collect(child, series, config);
      }
      if (!series.get(first).getMeasurementId().equals(node.measurement(i))) {
        throw FileContent.damage("it has lost the series " + Text.quote(node.measurement(i)));
      }
    }
  }

  private static TimeseriesMetadata checked(TimeseriesMetadata series) throws IOException {
    long count = 0;
    long first = Long.MAX_VALUE;
    long last = Long.MIN_VALUE;
    for (IChunkMetadata chunk : series.getChunkMetadataList()) {
      count += chunk.getStatistics().getCount();
      first = Math.min(first, chunk.getStartTime());
      last = Math.max(last, chunk.getEndTime());
    }
    Statistics<?> total = series.getStatistics();
    if (count != total.getCount()
        || (count > 0 && (first != total.getStartTime() || last != total.getEndTime()))) {
      throw FileContent.damage(
          "the chunks of " + Text.quote(series.getMeasurementId()) + " do not add up");
    }
    return series;
  }
}
