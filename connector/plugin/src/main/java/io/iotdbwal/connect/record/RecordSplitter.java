package io.iotdbwal.connect.record;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.Columns;
import io.iotdbwal.change.Insert;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.record.FormatResult.RecordData;
import io.iotdbwal.connect.record.RecordBuilder.Address;
import io.iotdbwal.connect.record.layout.Deletes;
import io.iotdbwal.connect.record.layout.Device;
import io.iotdbwal.connect.record.layout.RecordContext;
import io.iotdbwal.connect.record.layout.RecordLayout;
import io.iotdbwal.connect.record.layout.Rows;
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
  private final RecordBuilder builder;
  private final Supplier<@Nullable Long> term;
  private final RecordSizer deleteSizer;
  private final int maxBytes;

  private @Nullable RowCursor cursor;

  /** The index of the last change that passed the filter, which its other rows need not repeat. */
  private int accepted;

  private int lastRunRows;
  private String topic = "";
  private Map<String, List<String>> tagNames = Map.of();

  /** {@code tables} is null if records have only their insert's columns. */
  RecordSplitter(
      ConnectorConfig config,
      RecordFormat format,
      @Nullable TableColumns tables,
      RecordBuilder builder,
      RegionIdentity region,
      Supplier<@Nullable Long> term) {
    this.format = format;
    this.tables = tables;
    this.region = region;
    this.builder = builder;
    this.term = term;
    regionKey = config.regionKey(region);
    filter = new ChangeFilter(config, region.region().database());
    router =
        new TopicRouter(config.topicPrefix(), region.region().database(), config.deletesTopic());
    deleteSizer = new RecordSizer(format.deletes(), List.of());
    maxBytes = config.maxRecordBytes();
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
    Address address = address(at, part.at());
    int index = at.changeIndex();
    if (!atCell || !at.seekCell(at.column() + 1)) {
      at.passRow();
    }
    FormatResult result = format(part, address, at);
    RowCursor split =
        result instanceof FormatResult.RejectedRow && !perCell ? at.splitting(index, part) : null;
    if (split == null) {
      return result;
    }
    cursor = split;
    accepted = -1;
    return null;
  }

  private FormatResult format(InsertPart part, Address address, RowCursor at) {
    try {
      if (format instanceof RecordFormat.PerCell cells) {
        return builder.cell(part, address, cells);
      }
      if (tables != null && part.insert().table()) {
        Columns padding = tables.of(region.region().database(), part.insert());
        // A row that only its padding makes too large goes without it.
        if (rows(part, address, padding, at) instanceof RecordData padded) {
          return padded;
        }
      }
      return rows(part, address, NO_PADDING, at);
    } catch (InvalidCellException e) {
      return Rejections.invalid(part, e);
    }
  }

  /** A rejection leaves the cursor where it was. */
  private FormatResult rows(InsertPart part, Address address, Columns padding, RowCursor at)
      throws InvalidCellException {
    return format instanceof RecordFormat.PerRow rows
        ? builder.row(part, address, rows, padding)
        : run(part, address, (RecordFormat.PerRun) format, padding, at);
  }

  /** The first row, with as many from the cursor on as can share its record. */
  private FormatResult run(
      InsertPart first, Address address, RecordFormat.PerRun runs, Columns padding, RowCursor at)
      throws InvalidCellException {
    Insert like = first.insert();
    RowLayouts.Entry entry = runs.runs().of(like, padding);
    RowReader reader = entry.reader();
    long variableBytes = reader.variableBytes(like, first.row());
    if (variableBytes > maxBytes) {
      return Rejections.oversized(first, variableBytes, maxBytes);
    }
    RecordSizer sizer = entry.shape().sizer();
    String key = runs.key().of(first.device(), address.context());
    long room = maxBytes - sizer.encodedEmptyRun(region, like.target(), key);
    // A key or a text can end a run after any row, so the last run is the guess at this one's size.
    int capacity = sizer.rowsToRead(Math.min(like.rows() - first.row(), lastRunRows + 1), room);
    Rows rows = new Rows(first.device(), reader.fields().size(), capacity);
    builder.read(reader, like, first.row(), rows);
    long used = sizer.encodedInRun(rows, 0);
    int taken = 1;
    while (!at.done()
        && at.change() instanceof Insert insert
        && isLike(insert, like)
        && reader.variableBytes(insert, at.row()) <= maxBytes
        && runs.key().of(new Device(insert, at.row()), address.context()).equals(key)
        && tryRead(reader, insert, at.row(), rows)) {
      long more = sizer.encodedInRun(rows, taken);
      if (used + more > room) {
        break;
      }
      used += more;
      taken++;
      at.passRow();
    }
    rows.truncate(taken);
    lastRunRows = taken;
    RecordData record = builder.run(rows, address, entry.shape(), used);
    // Only a first row can exceed the room, and then the run has no other.
    return used <= room ? record : builder.withinLimit(record, sizer, first);
  }

  private static boolean isLike(Insert insert, Insert other) {
    return insert.table() == other.table()
        && insert.target().equals(other.target())
        && insert.columns().equals(other.columns());
  }

  private boolean tryRead(RowReader reader, Insert insert, int row, Rows into) {
    try {
      builder.read(reader, insert, row, into);
      return true;
    } catch (InvalidCellException e) {
      return false; // The next call begins with this row, and rejects it.
    }
  }

  /** Takes the delete at the cursor, and as many of the following as can share its record. */
  private FormatResult takeDeletes(RowCursor at) {
    RecordLayout<Deletes> layout = format.deletes();
    Position start = at.position();
    Address address = address(at, start);
    RecordContext context = address.context();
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
    RecordData record =
        builder.record(layout, new Deletes(table, tags, taken), address, headers, bytes);
    // Only a first delete can exceed the limit, and then the record has no other.
    long produced = bytes <= maxBytes ? bytes : builder.producedBytes(record);
    return produced <= maxBytes
        ? record
        : Rejections.oversizedDelete(start, taken.get(0), produced, maxBytes);
  }

  private static @Nullable String tableOf(Change delete) {
    return delete instanceof TableDelete inTable ? inTable.table() : null;
  }

  private Address address(RowCursor cursor, Position at) {
    return new Address(
        topic,
        new RecordContext(
            region.region().database(),
            regionKey,
            region.cluster(),
            region.node(),
            region.region().folder(),
            at.epoch(),
            at.file(),
            at.entry(),
            at.row(),
            at.column(),
            cursor.searchIndex() == SourceEvent.Changes.NO_INDEX ? null : cursor.searchIndex(),
            region.timeUnit(),
            cursor.snapshot(),
            term.get()));
  }
}
