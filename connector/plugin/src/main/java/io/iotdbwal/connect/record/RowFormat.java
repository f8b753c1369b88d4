package io.iotdbwal.connect.record;

import io.iotdbwal.change.Insert;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** One record for each row, with a typed struct of its columns. */
final class RowFormat implements InsertFormat {
  private static final String NAME = "io.iotdbwal.Row";

  private final RecordSettings settings;
  private final RowSchemaCache shapes;

  RowFormat(RecordSettings settings) {
    this.settings = settings;
    this.shapes = new RowSchemaCache(NAME, UnaryOperator.identity(), settings);
  }

  @Override
  public DeleteFormat deletes() {
    return DeleteFormat.named(NAME, settings);
  }

  @Override
  public FormatResult next(RowCursor walk, Insert insert, String topic) {
    FormatResult piece;
    try {
      piece = row(walk, insert, topic);
    } catch (UnfitException e) {
      piece = e.refuse("row", walk, insert);
    }
    walk.passRows(1);
    return piece;
  }

  private FormatResult row(RowCursor walk, Insert insert, String topic) throws UnfitException {
    RowSchema shape = shapes.of(insert);
    @Nullable Object[] cells = new Object[shape.slots.length];
    long logged = shape.read(insert, walk.row, cells, settings.maxBytes());
    SpecialFloats floats = new SpecialFloats(settings);
    for (int i = 0; i < cells.length; i++) {
      if (SpecialFloats.isSpecial(cells[i])) {
        cells[i] = floats.pass(cells[i], 0, shape.slots[i].field().name());
      }
    }
    Struct value = shape.value(walk, insert, insert.time(walk.row), cells);
    String key = walk.key(insert, settings);
    long memory =
        FormatResult.RecordData.EMPTY_BYTES
            + shape.objectBytes
            + shape.nameBytes
            + shape.rowBytes
            + FormatResult.RecordData.PER_LOGGED_BYTE * logged
            + floats.bytes();
    FormatResult.RecordData message =
        new FormatResult.RecordData(topic, key, value, floats.headers(), memory);
    long bound =
        shape.recordBytes
            + walk.addressBytes(insert, key)
            + JsonSize.WIDEST_CHAR * logged
            + floats.bytes();
    if (bound > settings.maxBytes()) {
      UnfitException.check(message, insert, walk.row, Cells.largest(insert, walk.row), settings);
    }
    return message;
  }
}
