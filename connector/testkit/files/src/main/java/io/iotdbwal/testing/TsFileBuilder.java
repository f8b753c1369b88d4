package io.iotdbwal.testing;

import io.iotdbwal.change.DataType;
import io.iotdbwal.change.DeviceId;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.tsfile.encoding.encoder.TSEncodingBuilder;
import org.apache.tsfile.enums.ColumnCategory;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.file.metadata.IDeviceID;
import org.apache.tsfile.file.metadata.StringArrayDeviceID;
import org.apache.tsfile.file.metadata.TableSchema;
import org.apache.tsfile.file.metadata.enums.CompressionType;
import org.apache.tsfile.file.metadata.enums.TSEncoding;
import org.apache.tsfile.utils.Binary;
import org.apache.tsfile.write.chunk.ChunkWriterImpl;
import org.apache.tsfile.write.chunk.TimeChunkWriter;
import org.apache.tsfile.write.chunk.ValueChunkWriter;
import org.apache.tsfile.write.schema.MeasurementSchema;
import org.apache.tsfile.write.writer.TsFileIOWriter;
import org.apache.tsfile.write.writer.TsFileOutput;

/**
 * Writes a sealed V4 TsFile with Apache's library. Rows are gathered until {@link #flush}, which
 * writes one chunk for each series, as a memtable's flush does.
 */
public final class TsFileBuilder {
  /**
   * One cell.
   *
   * @param value of the Java type that its type names. Text can also be a {@code byte[]}
   */
  public record Value(DataType type, Object value) {
    /** Takes a {@code Value} as it is, and gives any other object the type that is usual for it. */
    static Value of(Object value) {
      if (value instanceof Value typed) {
        return typed;
      }
      return new Value(USUAL_TYPES.get(value.getClass()), value);
    }

    Binary binary() {
      return new Binary(
          value instanceof byte[] bytes
              ? bytes
              : ((String) value).getBytes(StandardCharsets.UTF_8));
    }
  }

  private static final Map<Class<?>, DataType> USUAL_TYPES =
      Map.of(
          Boolean.class, DataType.BOOLEAN,
          Integer.class, DataType.INT32,
          Long.class, DataType.INT64,
          Float.class, DataType.FLOAT,
          Double.class, DataType.DOUBLE,
          String.class, DataType.STRING,
          byte[].class, DataType.BLOB);

  private final MemoryOutput out = new MemoryOutput();
  private final TsFileIOWriter writer;
  private final Map<DeviceId, SortedMap<Long, Map<String, Value>>> rows = new LinkedHashMap<>();
  private final Map<DeviceId, Map<String, DataType>> types = new HashMap<>();
  private final Map<DataType, TSEncoding> encodings = new HashMap<>();
  private CompressionType compression = CompressionType.LZ4;
  private boolean aligned;
  private int pageRows = 10_000;

  public TsFileBuilder() throws IOException {
    writer = new TsFileIOWriter(out);
  }

  /** Declares a table, which must be done before the file is sealed. */
  public TsFileBuilder table(String name, String... tags) {
    List<String> names = List.of(tags);
    List<TSDataType> strings = Collections.nCopies(tags.length, TSDataType.STRING);
    List<ColumnCategory> categories = Collections.nCopies(tags.length, ColumnCategory.TAG);
    writer.getSchema().registerTableSchema(new TableSchema(name, names, strings, categories));
    return this;
  }

  /** Makes a tree's devices aligned. Such a device needs all its columns before its first flush. */
  public TsFileBuilder aligned(boolean value) {
    aligned = value;
    return this;
  }

  public TsFileBuilder pageRows(int count) {
    pageRows = count;
    return this;
  }

  /** Takes IoTDB's name for it. The default is PLAIN. */
  public TsFileBuilder encoding(DataType type, String encoding) {
    encodings.put(type, TSEncoding.valueOf(encoding));
    return this;
  }

  /** Takes IoTDB's name for it. The default is LZ4. */
  public TsFileBuilder compression(String name) {
    compression = CompressionType.valueOf(name);
    return this;
  }

  /**
   * Adds a row's fields, each a {@link Value} or a plain object. A series has one type in a file.
   */
  public TsFileBuilder row(DeviceId device, long time, Map<String, ?> fields) {
    Map<String, Value> row =
        rows.computeIfAbsent(device, unused -> new TreeMap<>())
            .computeIfAbsent(time, unused -> new HashMap<>());
    Map<String, DataType> columns = types.computeIfAbsent(device, unused -> new TreeMap<>());
    fields.forEach(
        (name, value) -> {
          row.put(name, Value.of(value));
          columns.put(name, row.get(name).type());
        });
    return this;
  }

  public TsFileBuilder row(String device, long time, Map<String, ?> fields) {
    return row(DeviceId.ofPath(device), time, fields);
  }

  /** Writes the rows added so far, and returns the offset of the next chunks. */
  public long flush() throws IOException {
    for (Map.Entry<DeviceId, SortedMap<Long, Map<String, Value>>> device : rows.entrySet()) {
      DeviceId id = device.getKey();
      writer.startChunkGroup(stored(id));
      boolean sharedTimes = aligned || id.table();
      if (sharedTimes) {
        writeTimes(device.getValue().keySet());
      }
      for (Map.Entry<String, DataType> column : types.get(id).entrySet()) {
        TSDataType type = TSDataType.valueOf(column.getValue().name());
        TSEncoding encoding = encodings.getOrDefault(column.getValue(), TSEncoding.PLAIN);
        MeasurementSchema schema =
            new MeasurementSchema(column.getKey(), type, encoding, compression);
        if (sharedTimes) {
          writeAligned(schema, device.getValue());
        } else {
          writeSeries(schema, device.getValue());
        }
      }
      writer.endChunkGroup();
    }
    rows.clear();
    return out.getPosition();
  }

  public byte[] seal() throws IOException {
    flush();
    writer.endFile();
    return out.bytes.toByteArray();
  }

  private static IDeviceID stored(DeviceId device) {
    if (device.table()) {
      return new StringArrayDeviceID(
          Stream.concat(Stream.of(device.target()), device.tags().stream()).toArray(String[]::new));
    }
    String[] levels = device.target().split("\\.(?=([^`]*`[^`]*`)*[^`]*$)");
    return new StringArrayDeviceID(StringArrayDeviceID.splitDeviceIdString(levels));
  }

  private void writeTimes(Set<Long> times) throws IOException {
    TSEncoding encoding = TSEncoding.TS_2DIFF;
    TimeChunkWriter chunk =
        new TimeChunkWriter(
            "",
            compression,
            encoding,
            TSEncodingBuilder.getEncodingBuilder(encoding).getEncoder(TSDataType.INT64));
    int count = 0;
    for (long time : times) {
      chunk.write(time);
      if (++count % pageRows == 0) {
        chunk.sealCurrentPage();
      }
    }
    chunk.writeToFileWriter(writer);
  }

  private void writeAligned(MeasurementSchema schema, SortedMap<Long, Map<String, Value>> device)
      throws IOException {
    String name = schema.getMeasurementName();
    ValueChunkWriter chunk =
        new ValueChunkWriter(
            name,
            compression,
            schema.getType(),
            schema.getEncodingType(),
            schema.getValueEncoder());
    int count = 0;
    for (Map.Entry<Long, Map<String, Value>> row : device.entrySet()) {
      long time = row.getKey();
      Value cell = row.getValue().get(name);
      if (cell == null) {
        chunk.write(time, 0, true);
      } else {
        switch (cell.type()) {
          case BOOLEAN -> chunk.write(time, (boolean) cell.value(), false);
          case INT32, DATE -> chunk.write(time, (int) cell.value(), false);
          case INT64, TIMESTAMP -> chunk.write(time, (long) cell.value(), false);
          case FLOAT -> chunk.write(time, (float) cell.value(), false);
          case DOUBLE -> chunk.write(time, (double) cell.value(), false);
          default -> chunk.write(time, cell.binary(), false);
        }
      }
      if (++count % pageRows == 0) {
        chunk.sealCurrentPage();
      }
    }
    chunk.writeToFileWriter(writer);
  }

  private void writeSeries(MeasurementSchema schema, SortedMap<Long, Map<String, Value>> device)
      throws IOException {
    ChunkWriterImpl chunk = new ChunkWriterImpl(schema);
    int count = 0;
    for (Map.Entry<Long, Map<String, Value>> row : device.entrySet()) {
      long time = row.getKey();
      Value cell = row.getValue().get(schema.getMeasurementName());
      if (cell == null) {
        continue;
      }
      switch (cell.type()) {
        case BOOLEAN -> chunk.write(time, (boolean) cell.value());
        case INT32, DATE -> chunk.write(time, (int) cell.value());
        case INT64, TIMESTAMP -> chunk.write(time, (long) cell.value());
        case FLOAT -> chunk.write(time, (float) cell.value());
        case DOUBLE -> chunk.write(time, (double) cell.value());
        default -> chunk.write(time, cell.binary());
      }
      if (++count % pageRows == 0) {
        chunk.sealCurrentPage();
      }
    }
    chunk.writeToFileWriter(writer);
  }

  private static final class MemoryOutput implements TsFileOutput {
    final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    @Override
    public void write(byte[] array) {
      bytes.writeBytes(array);
    }

    @Override
    public void write(byte one) {
      bytes.write(one);
    }

    @Override
    public void write(ByteBuffer buffer) {
      byte[] array = new byte[buffer.remaining()];
      buffer.get(array);
      bytes.writeBytes(array);
    }

    @Override
    public long getPosition() {
      return bytes.size();
    }

    @Override
    public OutputStream wrapAsStream() {
      return bytes;
    }

    @Override
    public void truncate(long size) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void flush() {}

    @Override
    public void force() {}

    @Override
    public void close() {}
  }
}
