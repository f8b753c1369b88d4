package io.iotdbwal.connect.record;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.Column;
import io.iotdbwal.change.Columns;
import io.iotdbwal.change.Insert;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.record.FormatResult.RecordData;
import io.iotdbwal.connect.record.layout.Cell;
import io.iotdbwal.connect.record.layout.Deletes;
import io.iotdbwal.connect.record.layout.RecordContext;
import io.iotdbwal.connect.record.layout.RecordLayout;
import io.iotdbwal.connect.record.layout.Row;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.RegionIdentity;
import io.iotdbwal.source.SourceEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Splits one region's changes into records within the size limit, each with its checkpoint. The
 * cursor passes a cell only if it is filtered out, or is in the record or rejection returned.
 */
public final class RecordSplitter {
  /** Lets Connect's predicates tell a delete from an insert. */
  private static final String DELETE_HEADER = "iotdbwal.delete";

  private static final Columns NO_PADDING = new Columns();

  private final RecordFormat format;
  private final @Nullable TableColumns tables;
  private final RegionIdentity region;
  private final String regionKey;
  private final ChangeFilter filter;
  private final TopicRouter router;
  private final SourceInfo source;
  private final Supplier<@Nullable Long> term;
  private final RecordSizer deleteSizer;
  private final ProducerSize producerSize;
  private final CellReader cellReader;
  private final int maxBytes;
  private final boolean nullifiesFloats;

  private @Nullable RowCursor cursor;

  /** The index of the last change that passed the filter, which its other rows need not repeat. */
  private int accepted;

  private String topic = "";
  private Map<String, List<String>> tagNames = Map.of();

  /** {@code tables} is null if records have only their insert's columns. */
  RecordSplitter(
      ConnectorConfig config,
      RecordFormat format,
      @Nullable TableColumns tables,
      SourceInfo source,
      RegionIdentity region,
      Supplier<@Nullable Long> term) {
    this.format = format;
    this.tables = tables;
    this.region = region;
    this.source = source;
    this.term = term;
    regionKey = config.regionKey(region);
    filter = new ChangeFilter(config, region.region().database());
    router =
        new TopicRouter(config.topicPrefix(), region.region().database(), config.deletesTopic());
    deleteSizer = new RecordSizer(format.deletes(), List.of());
    producerSize = new ProducerSize(config.encodings());
    cellReader = new CellReader(config.keepsTextBytes());
    maxBytes = config.maxRecordBytes();
    nullifiesFloats = config.nullifiesSpecialFloats();
  }

  /**
   * Starts on an event, at its start position.
   *
   * @param provenTags by table, the first of its tags as of the event's deletes
   */
  public void begin(SourceEvent.Changes event, Map<String, List<String>> provenTags) {
    tagNames = provenTags;
    cursor = new RowCursor(event);
    accepted = -1;
  }

  /** Whether records have all of their table's columns. */
  public boolean hasTableColumns() {
    return tables != null && !(format instanceof RecordFormat.PerCell);
  }

  /** False if one of the event's records would have columns that the catalog lacks. */
  public boolean knowsColumns(SourceEvent.Changes event) {
    for (Change change : event.changes()) {
      if (tables != null
          && change instanceof Insert insert
          && insert.table()
          && filter.accepts(insert, event.isReplicated())
          && !tables.lists(region.region().database(), insert)) {
        return false;
      }
    }
    return true;
  }

  /** The event's next record or rejection, or null if it has no more. */
  public @Nullable FormatResult next() {
    RowCursor at = cursor;
    while (at != null && !at.done()) {
      if (accepted != at.changeIndex()) {
        if (!filter.accepts(at.change(), at.isReplicated())) {
          at.passChange();
          continue;
        }
        accepted = at.changeIndex();
        topic = router.topic(at.change());
      }
      FormatResult result = at.change() instanceof Insert ? takeInsert(at) : takeDeletes(at);
      if (result != null) {
        return result;
      }
      at = cursor;
    }
    cursor = null;
    return null;
  }

  /** Where to resume once the last result of {@link #next} is published. */
  public Checkpoint checkpoint() {
    return Objects.requireNonNull(cursor).checkpoint();
  }

  /** The position after the last result of {@link #next}. */
  public Position position() {
    return Objects.requireNonNull(cursor).position();
  }

  /** Null if the cursor was resumed after its row's last cell, or if the row had to be split. */
  private @Nullable FormatResult takeInsert(RowCursor at) {
    boolean perCell = format instanceof RecordFormat.PerCell;
    boolean atCell = perCell && at.seekCell(at.column());
    if (perCell && !atCell && at.column() > 0) {
      at.passRow();
      return null;
    }
    InsertPart part = at.part(!atCell);
    RecordContext context = context(at);
    int index = at.changeIndex();
    if (!atCell || !at.seekCell(at.column() + 1)) {
      at.passRow();
    }
    FormatResult result = format(part, context, at);
    RowCursor split =
        result instanceof FormatResult.RejectedRow && !perCell ? at.splitting(index, part) : null;
    if (split == null) {
      return result;
    }
    cursor = split;
    accepted = -1;
    return null;
  }

  private FormatResult format(InsertPart part, RecordContext context, RowCursor at) {
    try {
      if (format instanceof RecordFormat.PerCell cells) {
        return cell(part, context, cells);
      }
      if (tables != null && part.insert().table()) {
        Columns padding = tables.of(context.database(), part.insert());
        // A row that only its padding makes too large goes without it.
        if (rows(part, context, padding, at) instanceof RecordData padded) {
          return padded;
        }
      }
      return rows(part, context, NO_PADDING, at);
    } catch (InvalidCellException e) {
      return Rejections.invalid(part, e);
    }
  }

  /** A rejection leaves the cursor where it was. */
  private FormatResult rows(InsertPart part, RecordContext context, Columns padding, RowCursor at)
      throws InvalidCellException {
    return format instanceof RecordFormat.PerRow rows
        ? row(part, context, rows, padding)
        : run(part, context, ((RecordFormat.PerRun) format).runs().of(part.insert(), padding), at);
  }

  private FormatResult cell(InsertPart part, RecordContext context, RecordFormat.PerCell cells)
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
    RecordData record = record(cells.cells(), cell, context, notes.headers(), memory);
    return withinLimit(record, cells.sizer(), part);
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

  private FormatResult row(
      InsertPart part, RecordContext context, RecordFormat.PerRow perRow, Columns padding)
      throws InvalidCellException {
    RowLayouts.Entry<Row> rows = perRow.rows().of(part.insert(), padding);
    long variableBytes = rows.reader().variableBytes(part.insert(), part.row());
    if (variableBytes > maxBytes) {
      return Rejections.oversized(part, variableBytes, maxBytes);
    }
    Row row = rows.reader().read(part.insert(), part.row(), cellReader);
    RowLayouts.Shape<Row> shape = rows.shape();
    // A NaN that is nullified after this keeps its field, so that it replaces an older value.
    if (perRow.omitsNulls() && row.cells().contains(null)) {
      shape = perRow.rows().shape(part.insert().table(), row.whereSet(shape.fields()));
      row = new Row(row.device(), row.time(), row.whereSet(row.cells()));
    }
    Headers headers = noteCells(List.of(row), shape.fields());
    long memory = shape.sizer().memoryOfRow(variableBytes, headers) + perRow.rows().takeNewMemory();
    return withinLimit(record(shape.layout(), row, context, headers, memory), shape.sizer(), part);
  }

  /** The first row, with as many from the cursor on as can share its record. */
  private FormatResult run(
      InsertPart first, RecordContext context, RowLayouts.Entry<List<Row>> runs, RowCursor at)
      throws InvalidCellException {
    long variableBytes = runs.reader().variableBytes(first.insert(), first.row());
    if (variableBytes > maxBytes) {
      return Rejections.oversized(first, variableBytes, maxBytes);
    }
    List<Row> rows =
        new ArrayList<>(List.of(runs.reader().read(first.insert(), first.row(), cellReader)));
    RowLayouts.Shape<List<Row>> shape = runs.shape();
    Object key = shape.layout().key(rows, context);
    long room = maxBytes - shape.sizer().encodedEmptyRun(region, first.insert().target(), key);
    long used = shape.sizer().encodedInRun(rows.get(0));
    while (!at.done()) {
      Row row = rowLike(first.insert(), at, runs.reader());
      if (row == null || !shape.layout().key(List.of(row), context).equals(key)) {
        break;
      }
      long more = shape.sizer().encodedInRun(row);
      if (used + more > room) {
        break;
      }
      used += more;
      rows.add(row);
      at.passRow();
    }
    Headers headers = noteCells(rows, shape.fields());
    long memory = shape.sizer().memoryOfRun(rows.size(), used);
    RecordData record = record(shape.layout(), rows, context, headers, memory);
    // Only a first row can exceed the room, and then the run has no other.
    return used <= room ? record : withinLimit(record, shape.sizer(), first);
  }

  /** The row at the cursor, or null unless it is valid and has this insert's target and columns. */
  private @Nullable Row rowLike(Insert first, RowCursor at, RowReader reader) {
    if (!(at.change() instanceof Insert insert)
        || insert.table() != first.table()
        || !insert.target().equals(first.target())
        || !insert.columns().equals(first.columns())
        || reader.variableBytes(insert, at.row()) > maxBytes) {
      return null;
    }
    try {
      return reader.read(insert, at.row(), cellReader);
    } catch (InvalidCellException e) {
      return null; // The next call begins with this row, and rejects it.
    }
  }

  /** Takes the delete at the cursor, and as many of the following as can share its record. */
  private FormatResult takeDeletes(RowCursor at) {
    RecordLayout<Deletes> layout = format.deletes();
    RecordContext context = context(at);
    Position start = at.position();
    String table = tableOf(at.change());
    List<String> tags = table == null ? List.of() : tagNames.getOrDefault(table, List.of());
    Deletes none = new Deletes(table, tags, List.of());
    Struct empty = layout.value(none, context);
    long bytes = deleteSizer.encoded(layout.key(none, context), empty);
    List<Change> taken = new ArrayList<>();
    while (!at.done()
        && !(at.change() instanceof Insert)
        && Objects.equals(table, tableOf(at.change()))) {
      Struct alone = layout.value(new Deletes(table, tags, List.of(at.change())), context);
      long needed = bytes + RecordSizer.encodedDelete(alone, empty);
      if (needed > maxBytes && !taken.isEmpty()) {
        break;
      }
      bytes = needed;
      taken.add(at.change());
      at.passRow();
    }
    Headers headers = new ConnectHeaders().addBoolean(DELETE_HEADER, true);
    RecordData record = record(layout, new Deletes(table, tags, taken), context, headers, bytes);
    // Only a first delete can exceed the limit, and then the record has no other.
    long produced = bytes <= maxBytes ? bytes : producerSize.of(record);
    return produced <= maxBytes
        ? record
        : Rejections.oversizedDelete(start, taken.get(0), produced, maxBytes);
  }

  private static @Nullable String tableOf(Change delete) {
    return delete instanceof TableDelete inTable ? inTable.table() : null;
  }

  private RecordContext context(RowCursor at) {
    Struct value = source.value(region, at.position(), at.searchIndex(), at.snapshot(), term.get());
    return new RecordContext(region.region().database(), regionKey, value);
  }

  private @Nullable Headers noteCells(List<Row> rows, List<Column> fields) {
    CellNotes notes = new CellNotes(nullifiesFloats);
    for (int i = 0; i < rows.size(); i++) {
      notes.note(rows.get(i), i, fields);
    }
    return notes.headers();
  }

  private <T> RecordData record(
      RecordLayout<T> layout,
      T content,
      RecordContext context,
      @Nullable Headers headers,
      long memory) {
    Object key = layout.key(content, context);
    return new RecordData(
        topic, layout.keySchema(), key, layout.value(content, context), headers, memory);
  }

  /** The record, or the rejection of its one cell or row if it is too large. */
  private FormatResult withinLimit(RecordData record, RecordSizer sizer, InsertPart part) {
    if (sizer.encodedAtMost(record) <= maxBytes) {
      return record;
    }
    long bytes = producerSize.of(record);
    return bytes <= maxBytes ? record : Rejections.oversized(part, bytes, maxBytes);
  }
}
