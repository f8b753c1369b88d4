package io.iotdbwal.connect.record;

import io.iotdbwal.format.Insert;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** One record for each row, with a typed struct of its columns. */
final class RowFormat implements InsertFormat {
  private static final String NAME = "io.iotdbwal.Row";

  private final RecordSettings settings;
  private final Shapes shapes;

  RowFormat(RecordSettings settings) {
    this.settings = settings;
    this.shapes = new Shapes(NAME, UnaryOperator.identity(), settings);
  }

  @Override
  public DeleteFormat deletes() {
    return DeleteFormat.named(NAME, settings);
  }

  @Override
  public Piece next(Walk walk, Insert insert, String topic) {
    Piece piece;
    try {
      piece = row(walk, insert, topic);
    } catch (UnfitException e) {
      piece = e.refuse("row", walk, insert);
    }
    walk.passRows(1);
    return piece;
  }

  private Piece row(Walk walk, Insert insert, String topic) throws UnfitException {
    Shape shape = shapes.of(insert);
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
        Piece.Message.EMPTY_BYTES
            + shape.objectBytes
            + shape.nameBytes
            + shape.rowBytes
            + Piece.Message.PER_LOGGED_BYTE * logged
            + floats.bytes();
    Piece.Message message = new Piece.Message(topic, key, value, floats.headers(), memory);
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
