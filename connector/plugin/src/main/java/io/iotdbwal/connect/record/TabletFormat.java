package io.iotdbwal.connect.record;

import io.iotdbwal.change.Insert;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * One record for each run of rows in an entry that share their target, columns and key. It looks
 * like a row, with an array in place of the time and of each cell.
 */
final class TabletFormat implements InsertFormat {
  private static final String NAME = "io.iotdbwal.Tablet";

  private final RecordSettings settings;
  private final RowSchemaCache shapes;

  TabletFormat(RecordSettings settings) {
    this.settings = settings;
    this.shapes =
        new RowSchemaCache(NAME, cell -> SchemaBuilder.array(cell).optional().build(), settings);
  }

  @Override
  public DeleteFormat deletes() {
    return DeleteFormat.named(NAME, settings);
  }

  @Override
  public FormatResult next(RowCursor walk, Insert insert, String topic) {
    Tablet tablet = new Tablet(walk, insert, topic);
    try {
      tablet.addFirstRow();
    } catch (UnfitException e) {
      FormatResult refusal = e.refuse("row", walk, insert);
      walk.passRows(1);
      return refusal;
    }
    do {
      walk.passRows(1);
    } while (!walk.done() && walk.current() instanceof Insert more && tablet.offer(more));
    return tablet.message();
  }

  /** A record in the making. */
  private final class Tablet {
    private final RowCursor walk;
    private final Insert first;
    private final String topic;
    private final String key;
    private final RowSchema shape;
    private final Struct value;
    private final List<Long> times;
    private final List<List<@Nullable Object>> columns = new ArrayList<>();
    private final SpecialFloats floats = new SpecialFloats(settings);

    /** The row that was read last. */
    private final @Nullable Object[] cells;

    /** The last insert known to have the first one's target and columns. */
    private int change;

    private long bound;

    /** The part of {@link #bound} for texts, BLOBs and notes on special floats. */
    private long variableBytes;

    Tablet(RowCursor walk, Insert first, String topic) {
      this.walk = walk;
      this.first = first;
      this.topic = topic;
      change = walk.change;
      key = walk.key(first, settings);
      shape = shapes.of(first);
      cells = new Object[shape.slots.length];
      bound = shape.recordBytes + walk.addressBytes(first, key);
      // Room that a record does not use would be memory that no bound knows of.
      boolean oneKey = !(first.table() && settings.keysByDevice());
      int rows =
          oneKey
              ? (int) Math.min(first.rows() - walk.row, settings.maxBytes() / shape.rowBytes)
              : 1;
      times = new ArrayList<>(rows);
      for (int i = 0; i < cells.length; i++) {
        columns.add(new ArrayList<>(rows));
      }
      value = shape.value(walk, first, times, columns.toArray());
    }

    void addFirstRow() throws UnfitException {
      add(first, read(first));
      if (bound > settings.maxBytes()) {
        UnfitException.check(message(), first, walk.row, Cells.largest(first, walk.row), settings);
      }
    }

    /** Adds the walk's row if it belongs here. Otherwise it begins the next piece. */
    boolean offer(Insert insert) {
      if (walk.change != change
          && !(insert.target().equals(first.target()) && shapes.of(insert).equals(shape))) {
        return false;
      }
      change = walk.change;
      if (!walk.key(insert, settings).equals(key)) {
        return false;
      }
      try {
        long bytes = read(insert);
        if (bound + bytes > settings.maxBytes()) {
          return false;
        }
        add(insert, bytes);
        return true;
      } catch (UnfitException e) {
        return false;
      }
    }

    FormatResult.RecordData message() {
      long fixed = (shape.objectBytes + shape.rowBytes) * times.size();
      long memory =
          shape.recordBytes + fixed + FormatResult.RecordData.PER_LOGGED_BYTE * variableBytes;
      return new FormatResult.RecordData(topic, key, value, floats.headers(), memory);
    }

    /** Returns the most that the row adds to the record. */
    private long read(Insert insert) throws UnfitException {
      shape.read(insert, walk.row, cells, settings.maxBytes());
      long bytes = shape.rowBytes;
      for (int i = 0; i < cells.length; i++) {
        Object cell = cells[i];
        if (cell instanceof String || cell instanceof byte[]) {
          bytes += JsonSize.of(cell);
        } else if (SpecialFloats.isSpecial(cell)) {
          bytes += SpecialFloats.noteBytes(shape.slots[i].field().name());
        }
      }
      return bytes;
    }

    private void add(Insert insert, long bytes) {
      for (int i = 0; i < cells.length; i++) {
        Field field = shape.slots[i].field();
        columns.get(i).add(floats.pass(cells[i], times.size(), field.name()));
      }
      times.add(insert.time(walk.row));
      bound += bytes;
      variableBytes += bytes - shape.rowBytes;
    }
  }
}
