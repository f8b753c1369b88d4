package io.iotdbwal.connect.record;

import io.iotdbwal.change.Column;
import io.iotdbwal.connect.record.FormatResult.RecordData;
import io.iotdbwal.connect.record.layout.Cell;
import io.iotdbwal.connect.record.layout.CellSchemas;
import io.iotdbwal.connect.record.layout.RecordLayout;
import io.iotdbwal.connect.record.layout.Rows;
import io.iotdbwal.source.RegionIdentity;
import io.iotdbwal.source.SourceEvent;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * The two sizes of one layout's records.
 *
 * <p>The <em>encoded</em> size is never below what the producer counts for JSON with schemas, the
 * bulkiest usual encoding. Connect fails a task for good on a record that is too large, so this
 * must be known beforehand. It decides where records are split, whatever the converter. Only a row
 * or delete that exceeds it alone is measured by {@link ProducerSize}.
 *
 * <p>The <em>memory</em> is an estimate of the heap that a record takes until it is sent. It
 * decides only when a batch is full.
 */
public final class RecordSizer {
  /** Kafka's batch and record overhead, the key's JSON envelope, a header's name and schema. */
  private static final int FRAMING_BYTES = 266;

  /** What a second header's name and schema take beyond that. */
  private static final int SECOND_HEADER_BYTES = 32;

  /** One noted cell in a header, without its column's name. */
  private static final int NOTE_BYTES = 70;

  /** The header is JSON in a JSON string, so the backslash of an escape is escaped again. */
  private static final long NOTE_BYTES_PER_CHAR = JsonSize.WIDEST_CHAR + 1;

  /** A flat record has a tag in its key, in its {@code device}, and in a field. */
  private static final int MAX_REPEATS = 3;

  /** The record, its offset, its envelope and its {@code source}. */
  private static final int RECORD_MEMORY = 500;

  /** A boxed value, with the reference to it. */
  private static final int CELL_MEMORY = 28;

  /** The array of a text or BLOB, without its content. */
  private static final int ARRAY_MEMORY = 24;

  /** For each byte of a text or BLOB: up to two in a String, and one as JSON. */
  private static final int MEMORY_PER_BYTE = 3;

  /** Reading counts towards a batch too, so that a batch ends even if filters drop everything. */
  private static final int READ_BYTES_PER_MEMORY = 8;

  private final List<Column> fields;

  /** All of a record but its key, value and header. */
  private final long overhead;

  /** {@link #overhead} and the value of an insert, without what its texts and arrays hold. */
  private final long widestEmptyRecord;

  /** A time and cells as items of arrays, without what texts and BLOBs hold. */
  private final long widestEmptyRow;

  private final long rowMemory;

  /** The JSON of the fields' names, and of {@code types}. */
  private final long fieldNameBytes;

  /** {@code fields} are the columns of the layout's rows, or none if it has no rows. */
  RecordSizer(RecordLayout<?> layout, List<Column> fields) {
    this(layout.keySchema(), layout.valueSchema(), fields);
  }

  RecordSizer(Schema keySchema, Schema valueSchema, List<Column> fields) {
    this.fields = fields;
    overhead =
        FRAMING_BYTES
            + JsonSize.ofSchema(keySchema)
            + JsonSize.ENVELOPE
            + JsonSize.ofSchema(valueSchema);
    long typeBytes = isMap(valueSchema, "types") ? sum(RecordSizer::typeEntry) : 0;
    long attributeBytes = isMap(valueSchema, "attributes") ? sum(RecordSizer::attributeEntry) : 0;
    widestEmptyRecord =
        overhead + JsonSize.widest(valueSchema) + "insert".length() + attributeBytes + typeBytes;
    widestEmptyRow =
        widestItem(Schema.INT64_SCHEMA) + sum(field -> widestItem(CellSchemas.of(field.type())));
    long timeAndCells =
        CELL_MEMORY
            + sum(field -> CELL_MEMORY + (field.type().variableWidth() ? ARRAY_MEMORY : 0L));
    rowMemory = timeAndCells + widestEmptyRow;
    fieldNameBytes = sum(field -> JsonSize.of(field.name())) + typeBytes;
  }

  /**
   * What reading an event counts towards a batch, which so ends even if filters drop everything.
   *
   * @param writesJson whether the event stays in memory until the batch's JSON is written
   */
  public static long memoryOfReading(SourceEvent.Changes event, boolean writesJson) {
    return writesJson ? event.bytes() : event.bytes() / READ_BYTES_PER_MEMORY;
  }

  /** The encoded size of a delete, whose header is within {@link #FRAMING_BYTES}. */
  long encoded(Object key, Struct delete) {
    return overhead + JsonSize.of(key) + JsonSize.of(delete);
  }

  /** An upper bound on the encoded size that is cheap to find. */
  long encodedAtMost(RecordData record) {
    return overhead
        + JsonSize.atMost(record.key())
        + JsonSize.atMost(record.value())
        + ofHeaders(record.headers());
  }

  /**
   * A far looser bound for the record of one row, which need not be looked at.
   *
   * @param textLength of the row's texts and BLOBs, its target and its context
   */
  long encodedRowAtMost(long textLength, @Nullable Headers headers) {
    long chars = textLength + fieldNameBytes + widestEmptyRow;
    return widestEmptyRecord + MAX_REPEATS * JsonSize.WIDEST_CHAR * chars + ofHeaders(headers);
  }

  /** An upper bound on the encoded size of a run before its first row. */
  long encodedEmptyRun(RegionIdentity region, String target, Object key) {
    return widestEmptyRecord
        + JsonSize.of(region.region().database())
        + JsonSize.of(region.cluster())
        + JsonSize.of(region.region().folder())
        + JsonSize.of(region.timeUnit())
        + JsonSize.atMost(target)
        + JsonSize.atMost(key);
  }

  /** How many of some rows are read for a run of so many bytes. The last may not fit. */
  int rowsToRead(int rows, long room) {
    return (int) Math.max(1, Math.min(rows, room / widestEmptyRow + 1));
  }

  /** The most that a row adds to a run whose layout has each cell once, as an item of an array. */
  long encodedInRun(Rows rows, int row) {
    long bytes = widestEmptyRow;
    for (int i = 0; rows.hasObjects() && i < fields.size(); i++) {
      Object cell = rows.object(row, i);
      if (cell instanceof String || cell instanceof byte[]) {
        bytes += JsonSize.of(cell);
      } else if (CellNotes.isSpecialFloat(cell)) {
        bytes += note(i);
      } else if (cell instanceof InvalidText text) {
        bytes += JsonSize.of(text.published()) + note(i) + SECOND_HEADER_BYTES;
      }
    }
    return bytes;
  }

  /** The most that a delete adds to a record: the list that takes the place of a null. */
  static long encodedDelete(Struct withIt, Struct withNone) {
    return JsonSize.of(withIt) - JsonSize.of(withNone) + JsonSize.NULL;
  }

  /** {@code valueBytes} is the size of the cell's value in its insert. */
  static long memoryOfCell(Cell cell, long valueBytes) {
    long bytes = valueBytes + (cell.column() == null ? 0 : cell.column().name().length());
    for (Map.Entry<String, String> tag : cell.device().tags().entrySet()) {
      bytes += tag.getKey().length() + tag.getValue().length() + 1L;
    }
    return RECORD_MEMORY + MEMORY_PER_BYTE * bytes;
  }

  /** {@code variableBytes} is the size of the row's texts and BLOBs in its insert. */
  long memoryOfRow(long variableBytes, @Nullable Headers headers) {
    return RECORD_MEMORY
        + rowMemory
        + fieldNameBytes
        + MEMORY_PER_BYTE * variableBytes
        + ofHeaders(headers);
  }

  /** {@code encodedRows} is the sum of {@link #encodedInRun}. */
  long memoryOfRun(int rows, long encodedRows) {
    long variableBytes = encodedRows - rows * widestEmptyRow;
    return widestEmptyRecord + rows * rowMemory + MEMORY_PER_BYTE * variableBytes;
  }

  /** A map's schema does not show its keys, so they are counted apart. */
  private static boolean isMap(Schema valueSchema, String name) {
    Field field = valueSchema.field(name);
    return field != null && field.schema().type() == Schema.Type.MAP;
  }

  private static long attributeEntry(Column field) {
    return field.category() == Column.Category.ATTRIBUTE
        ? JsonSize.of(field.name()) + ":[],".length()
        : 0;
  }

  private static long typeEntry(Column field) {
    return field.category() == Column.Category.FIELD
        ? JsonSize.of(field.name()) + ":,".length() + JsonSize.of(field.type().name())
        : 0;
  }

  private long note(int field) {
    return NOTE_BYTES + NOTE_BYTES_PER_CHAR * fields.get(field).name().length();
  }

  private long sum(ToLongFunction<Column> size) {
    return fields.stream().mapToLong(size).sum();
  }

  private static long widestItem(Schema schema) {
    return JsonSize.widest(schema) + ",".length();
  }

  private static long ofHeaders(@Nullable Headers headers) {
    long bytes = 0;
    if (headers != null) {
      bytes += headers.size() > 1 ? SECOND_HEADER_BYTES : 0;
      for (Header header : headers) {
        bytes += JsonSize.of(header.value());
      }
    }
    return bytes;
  }
}
