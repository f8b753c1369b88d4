package io.iotdbwal.tsfile;

import io.iotdbwal.change.DataType;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.tsfile.encoding.decoder.Decoder;
import org.jspecify.annotations.Nullable;

/** Decodes one page's values straight into the rows that they belong to. */
final class PageValues implements Run.Values {
  private static final int FIRST_BIT = 0x80;

  private final SeriesChunk chunk;
  private final DataType type;
  private final DeletedTimes deleted;
  private final long[] times;

  /** A bit for each time that has a value, or null if all have. */
  private final byte @Nullable [] present;

  private final ByteBuffer data;
  private final Decoder decoder;
  private int position;

  private PageValues(
      ChunkGroup.ValuePage values, long[] times, byte @Nullable [] present, ByteBuffer data) {
    this.chunk = values.page().chunk();
    this.type = chunk.dataType();
    this.deleted = values.deleted();
    this.times = times;
    this.present = present;
    this.data = data;
    this.decoder = Decoder.getDecoderByType(values.page().header().getEncodingType(), chunk.type());
  }

  static PageValues unaligned(ChunkGroup.ValuePage values, long[] times, ByteBuffer data) {
    return new PageValues(values, times, null, data);
  }

  static PageValues aligned(ChunkGroup.ValuePage values, long[] times) throws IOException {
    ByteBuffer data = values.page().content();
    if (data.getInt() != times.length) {
      throw FileContent.damage("a page has other rows than its times");
    }
    byte[] present = new byte[(times.length + Byte.SIZE - 1) / Byte.SIZE];
    data.get(present);
    int count = 0;
    for (int row = 0; row < times.length; row++) {
      count += isSet(present, row) ? 1 : 0;
    }
    if (count != values.page().count()) {
      throw FileContent.damage("a page lacks its stated number of values");
    }
    return new PageValues(values, times, count == times.length ? null : present, data);
  }

  private static boolean isSet(byte[] bits, int index) {
    return (bits[index >>> 3] & (FIRST_BIT >>> (index & 7))) != 0;
  }

  @Override
  public String name() {
    return chunk.name();
  }

  @Override
  public void copy(int from, int count, int[] rows, Cells into) throws IOException {
    chunk.reading(() -> decode(from, count, rows, into));
  }

  private Cells decode(int from, int count, int[] rows, Cells into) {
    boolean variable = type.variableWidth();
    for (int end = from + count; position < end; position++) {
      if (present != null && !isSet(present, position)) {
        continue;
      }
      // Each value depends on those before it, so unwanted ones are decoded too.
      boolean wanted = position >= from && !deleted.contains(times[position]);
      if (variable) {
        byte[] bytes = decoder.readBinary(data).getValues();
        if (wanted) {
          into.set(rows[position - from], type, bytes);
        }
      } else {
        long bits = readBits();
        if (wanted) {
          into.set(rows[position - from], type, bits);
        }
      }
    }
    return into;
  }

  private long readBits() {
    return switch (type) {
      case BOOLEAN -> decoder.readBoolean(data) ? 1 : 0;
      case INT32, DATE -> decoder.readInt(data);
      case INT64, TIMESTAMP -> decoder.readLong(data);
      case FLOAT -> Float.floatToRawIntBits(decoder.readFloat(data));
      case DOUBLE -> Double.doubleToRawLongBits(decoder.readDouble(data));
      case TEXT, STRING, BLOB, OBJECT -> throw new IllegalStateException(type + " has no bits");
    };
  }
}
