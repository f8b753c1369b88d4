package io.iotdbwal.connect.record;

import io.iotdbwal.change.Column;
import io.iotdbwal.change.Columns;
import io.iotdbwal.change.Insert;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.json.JsonValue;
import io.iotdbwal.connect.json.JsonWriter;
import io.iotdbwal.connect.record.FormatResult.RecordData;
import io.iotdbwal.connect.record.layout.Cell;
import io.iotdbwal.connect.record.layout.RecordContext;
import io.iotdbwal.connect.record.layout.RecordLayout;
import io.iotdbwal.connect.record.layout.Rows;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;

/** Makes the record of a cell or of rows, or their rejection. It moves no cursor. */
final class RecordBuilder {
  private final ProducerSize producerSize;
  private final CellReader cellReader;
  private final int maxBytes;
  private final boolean nullifiesFloats;
  private final boolean writesJson;
  private final JsonWriter writer = new JsonWriter();

  RecordBuilder(ConnectorConfig config) {
    producerSize = new ProducerSize(config.encodings());
    cellReader = new CellReader(config.keepsTextBytes());
    maxBytes = config.maxRecordBytes();
    nullifiesFloats = config.nullifiesSpecialFloats();
    writesJson = config.writesJson();
  }

  /** Where a record goes, and where its content comes from. */
  record Address(String topic, RecordContext context) {}

  FormatResult cell(InsertPart part, Address address, RecordFormat.PerCell cells)
      throws InvalidCellException {
    Insert insert = part.insert();
    int index = part.at().column();
    long valueBytes = part.wholeRow() ? 0 : insert.length(part.row(), index);
    long variableBytes = valueBytes > maxBytes ? valueBytes : valueBytes + part.device().tagBytes();
    if (variableBytes > maxBytes) {
      return Rejections.oversized(part, variableBytes, maxBytes);
    }
    CellNotes notes = new CellNotes(nullifiesFloats);
    noteTags(part, notes);
    Column column = part.wholeRow() ? null : insert.columns().get(index);
    Object value =
        column == null
            ? null
            : notes.note(cellReader.read(insert, part.row(), index), 0, column.name());
    Cell cell = new Cell(part.device(), insert.time(part.row()), column, value);
    long memory = RecordSizer.memoryOfCell(cell, valueBytes);
    RecordData record = record(cells.cells(), cell, address, notes.headers(), memory);
    return withinLimit(record, cells.sizer(), part);
  }

  FormatResult row(InsertPart part, Address address, RecordFormat.PerRow format, Columns padding)
      throws InvalidCellException {
    RowLayouts.Entry entry = format.rows().of(part.insert(), padding);
    long variableBytes = entry.reader().variableBytes(part.insert(), part.row());
    if (variableBytes > maxBytes) {
      return Rejections.oversized(part, variableBytes, maxBytes);
    }
    RowLayouts.Shape shape = entry.shape();
    Rows row = new Rows(part.device(), shape.fields().size(), 1);
    read(entry.reader(), part.insert(), part.row(), row);
    // A NaN that is nullified after this keeps its field, so that it replaces an older value.
    int[] set = format.omitsNulls() ? setFields(row, shape.fields().size()) : null;
    if (set != null && set.length < shape.fields().size()) {
      List<Column> fields = IntStream.of(set).mapToObj(shape.fields()::get).toList();
      shape = format.rows().shape(part.insert().table(), fields);
      row = row.firstRowWith(set);
    }
    Headers headers = noteCells(row, shape.fields());
    long memory = shape.sizer().memoryOfRow(variableBytes, headers) + format.rows().takeNewMemory();
    RecordData record = record(shape.layout(), row, address, headers, memory);
    long textLength =
        variableBytes + part.device().target().length() + address.context().textLength();
    return shape.sizer().encodedRowAtMost(textLength, headers) <= maxBytes
        ? record
        : withinLimit(record, shape.sizer(), part);
  }

  void read(RowReader reader, Insert insert, int row, Rows into) throws InvalidCellException {
    reader.read(insert, row, cellReader, into);
  }

  /** {@code encodedRows} is the sum of {@link RecordSizer#encodedInRun}. */
  RecordData run(Rows rows, Address address, RowLayouts.Shape shape, long encodedRows) {
    Headers headers = noteCells(rows, shape.fields());
    long memory = shape.sizer().memoryOfRun(rows.size(), encodedRows);
    return record(shape.layout(), rows, address, headers, memory);
  }

  <T> RecordData record(
      RecordLayout<T> layout, T content, Address address, @Nullable Headers headers, long memory) {
    RecordContext context = address.context();
    return new RecordData(
        address.topic(),
        layout.keySchema(),
        layout.key(content, context),
        writesJson ? Schema.BYTES_SCHEMA : layout.valueSchema(),
        writesJson ? layout.json(content, context) : layout.value(content, context),
        headers,
        memory);
  }

  /** The record, or the rejection of its one cell or row if it is too large. */
  FormatResult withinLimit(RecordData unwritten, RecordSizer sizer, InsertPart part) {
    RecordData record = written(unwritten);
    if (sizer.encodedAtMost(record) <= maxBytes) {
      return record;
    }
    long bytes = producerSize.of(record);
    return bytes <= maxBytes ? record : Rejections.oversized(part, bytes, maxBytes);
  }

  long producedBytes(RecordData record) {
    return producerSize.of(written(record));
  }

  /** JSON has no size until it is written. */
  private RecordData written(RecordData record) {
    return record.value() instanceof JsonValue json
        ? record.withValue(writer.toBytes(json))
        : record;
  }

  private static int[] setFields(Rows row, int width) {
    return IntStream.range(0, width).filter(field -> !row.isNull(0, field)).toArray();
  }

  private void noteTags(InsertPart part, CellNotes notes) throws InvalidCellException {
    boolean suspect = false;
    for (String tag : part.device().tags().values()) {
      suspect |= CellReader.hasReplacement(tag);
    }
    List<Column> columns = part.insert().columns();
    for (int i = 0; suspect && i < columns.size(); i++) {
      if (columns.get(i).category() == Column.Category.TAG) {
        notes.note(cellReader.read(part.insert(), part.row(), i), 0, columns.get(i).name());
      }
    }
  }

  private @Nullable Headers noteCells(Rows rows, List<Column> fields) {
    CellNotes notes = new CellNotes(nullifiesFloats);
    notes.note(rows, fields);
    return notes.headers();
  }
}
