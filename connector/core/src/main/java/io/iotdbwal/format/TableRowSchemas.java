package io.iotdbwal.format;

import io.iotdbwal.change.DataType;
import java.io.IOException;

/**
 * Passes the schemas of a table's row, which can be fewer than the row states.
 *
 * <p>When IoTDB 2.0.1-beta refuses one value of an INSERT, it drops that column from every row of
 * the statement, but lowers the column count only in the row that had the value.
 *
 * <p>A schema begins with its name's length, and so with a zero. The values begin with the first
 * column's type, which is zero only for a BOOLEAN. Where both could follow, both readings are
 * tried, each as far as the start of the next row or entry.
 */
final class TableRowSchemas {
  /** Two BOOLEAN values cannot be taken for a name's length in this range. */
  private static final int MIN_PLAIN_LENGTH = 2;

  private static final int MAX_PLAIN_LENGTH = 255;

  /** In place of the next row's table name, after an entry's last row. */
  static final int LAST_ROW = -1;

  /** How well the bytes bear out one reading, from worst to best. */
  private enum Fit {
    REFUTED,
    /** The file ends too early to tell, and may still grow. */
    UNFINISHED,
    WHOLE
  }

  private interface Reading {
    boolean holds() throws IOException;
  }

  private final EntryStream in;
  private final Fields fields;

  private int nextTableBytes;
  private int previousColumns;

  TableRowSchemas(EntryStream in, Fields fields) {
    this.in = in;
    this.fields = fields;
  }

  void beginEntry() {
    previousColumns = -1;
  }

  /**
   * Passes the schemas after a column count, and returns how many there are.
   *
   * @param tableBytes the length of the table's name, which the next row repeats, or {@link
   *     #LAST_ROW}
   */
  int pass(int stated, int tableBytes) throws IOException {
    nextTableBytes = tableBytes;
    int columns = 0;
    while (columns < stated && !(valuesMayFollow(columns) && valuesFollow(columns, stated))) {
      fields.setType(columns++, fields.schema());
    }
    previousColumns = columns;
    return columns;
  }

  private boolean valuesMayFollow(int columns) throws IOException {
    if (in.peek() != 0) {
      return true;
    }
    if (columns == 0 || fields.type(0) != DataType.BOOLEAN) {
      return false;
    }
    int length = in.peekI32();
    return length < MIN_PLAIN_LENGTH || length > MAX_PLAIN_LENGTH;
  }

  private boolean valuesFollow(int columns, int stated) throws IOException {
    Fit here = fit(() -> restOfRow(columns) && nextStarts());
    if (here == Fit.REFUTED) {
      return false;
    }
    Fit later = bestLaterFit(columns, stated);
    if (here == Fit.UNFINISHED) {
      if (later == Fit.WHOLE) {
        return false;
      }
      throw new IncompleteEntry();
    }
    if (later == Fit.WHOLE) {
      throw new CorruptWalException(
          "a row that states %d columns can be read with %d or with more"
              .formatted(stated, columns));
    }
    // At the file's very end, one BOOLEAN and the row's end are also the length of a long name.
    if (later == Fit.UNFINISHED
        && columns != previousColumns
        && fit(() -> restOfRow(columns) && in.hasMore()) != Fit.WHOLE) {
      throw new IncompleteEntry();
    }
    return true;
  }

  /** The best of the readings that have more than so many columns. Does not move. */
  private Fit bestLaterFit(int columns, int stated) throws IOException {
    long start = in.offset();
    Fit best = Fit.REFUTED;
    for (int column = columns; column < stated && best != Fit.WHOLE; column++) {
      Fit schema = fit(this::namedSchema);
      if (schema != Fit.WHOLE) {
        best = better(best, schema);
        break;
      }
      fields.setType(column, fields.schema());
      int count = column + 1;
      best = better(best, fit(() -> restOfRow(count) && nextStarts()));
    }
    in.seek(start);
    // A false name can reach past the file's end, or across entries to the end of a true name.
    Reading name = best == Fit.WHOLE ? this::utf8Name : this::printableName;
    return best == Fit.REFUTED || fit(name) == Fit.REFUTED ? Fit.REFUTED : best;
  }

  private static Fit better(Fit one, Fit other) {
    return one.compareTo(other) >= 0 ? one : other;
  }

  /** Tries a reading, and goes back to where it began. */
  private Fit fit(Reading reading) throws IOException {
    long start = in.offset();
    Fit fit;
    try {
      fit = reading.holds() ? Fit.WHOLE : Fit.REFUTED;
    } catch (CorruptWalException e) {
      fit = Fit.REFUTED;
    } catch (IncompleteEntry e) {
      fit = in.sealed() ? Fit.REFUTED : Fit.UNFINISHED;
    }
    in.seek(start);
    return fit;
  }

  private boolean namedSchema() throws IOException {
    if (in.peek() != 0 || in.peekI32() == 0) {
      return false;
    }
    fields.schema();
    return true;
  }

  /** No entry's header is UTF-8. */
  private boolean utf8Name() throws IOException {
    byte[] name = new byte[in.i32()];
    for (int i = 0; i < name.length; i++) {
      name[i] = in.i8();
    }
    return Utf8.isValid(name, 0, name.length);
  }

  /** Type codes, flags and categories are control characters. */
  private boolean printableName() throws IOException {
    for (int left = in.i32(); left > 0; left--) {
      if (Byte.toUnsignedInt(in.i8()) < ' ') {
        return false;
      }
    }
    return true;
  }

  /** Values of their schemas' types, the flag of an aligned device, and the categories. */
  private boolean restOfRow(int columns) throws IOException {
    for (int i = 0; i < columns; i++) {
      if (!value(fields.type(i))) {
        return false;
      }
    }
    if (in.i8() != Grammar.TRUE) {
      return false;
    }
    for (int i = 0; i < columns; i++) {
      TypeCodes.category(in.i8());
    }
    return true;
  }

  private boolean value(DataType type) throws IOException {
    byte tag = in.i8();
    if (tag == Grammar.NULL_TAG) {
      return true;
    } else if (tag == Grammar.NULL_TAG_BEFORE_TYPE) {
      in.skip(Grammar.TYPE_CODE_BYTES);
      return true;
    } else if (TypeCodes.find(tag) != type) {
      return false;
    }
    if (type == DataType.BOOLEAN) {
      fields.bool("a value");
    } else {
      fields.values(type, 1, 0);
    }
    return true;
  }

  /** Whether the next row or entry starts here, as far as the file goes. */
  private boolean nextStarts() throws IOException {
    if (nextTableBytes != LAST_ROW) {
      in.skip(Grammar.TIME_BYTES);
      return in.i32() == nextTableBytes;
    }
    try {
      int type = in.i8();
      if (type == EntryCodes.END_MARKER) {
        return true;
      } else if (EntryCodes.isSnapshot(type)) {
        return in.i8() == 0; // The top of its memtable's id.
      } else if (!EntryCodes.isKnown(type)) {
        return false;
      }
      in.skip(Grammar.NODE_TYPE_OFFSET - Byte.BYTES);
      return EntryCodes.typeOf(type, in.i16()) != null;
    } catch (IncompleteEntry e) {
      return true;
    }
  }
}
