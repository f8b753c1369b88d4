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
    Struct value = shape.begin(walk, insert).put(shape.time, insert.time(walk.row));
    Struct[] groups = shape.addGroups(value);
    SpecialFloats floats = new SpecialFloats(settings);
    for (int i = 0; i < cells.length; i++) {
      Shape.Slot slot = shape.slots[i];
      Object cell = floats.pass(cells[i], 0, slot.field().name());
      if (cell != null) {
        groups[slot.group()].put(slot.field(), cell);
      }
    }
    String key = walk.key(insert, settings);
    long memory = Piece.Message.EMPTY_BYTES + shape.rowBytes + logged + floats.bytes();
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
