package io.iotdbwal.connect.record;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.iotdbwal.change.Column;
import io.iotdbwal.connect.record.layout.Row;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Lists one record's NaNs, infinities and negative zeros in a header, because {@code JsonConverter}
 * reads each of them back as zero.
 */
final class SpecialFloats {
  private static final String HEADER = "iotdbwal.special_floats";
  private static final long NEGATIVE_ZERO = Double.doubleToRawLongBits(-0.0);
  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .characterEscapes(new ControlEscapes())
          .disable(JsonWriteFeature.WRITE_HEX_UPPER_CASE)
          .build();

  private record Note(int row, String column, Object value) {}

  private final boolean nullifies;
  private final List<Note> notes = new ArrayList<>();

  /** {@code nullifies} says that NaNs and infinities are published as null. */
  SpecialFloats(boolean nullifies) {
    this.nullifies = nullifies;
  }

  static boolean isSpecial(@Nullable Object cell) {
    return cell instanceof Double wide
        ? isSpecial(wide.doubleValue())
        : cell instanceof Float narrow && isSpecial(narrow.doubleValue());
  }

  private static boolean isSpecial(double value) {
    return !Double.isFinite(value) || Double.doubleToRawLongBits(value) == NEGATIVE_ZERO;
  }

  /** Notes the cell if it is special, and returns what to publish for it. */
  @Nullable Object note(@Nullable Object cell, int rowInRecord, String column) {
    if (cell == null || !isSpecial(cell)) {
      return cell;
    }
    notes.add(new Note(rowInRecord, column, cell));
    // Every sink takes -0.0, so null would only lose more.
    return nullifies && !Double.isFinite(((Number) cell).doubleValue()) ? null : cell;
  }

  /** Notes the row's special cells, and replaces each with what to publish for it. */
  void note(Row row, int rowInRecord, List<Column> fields) {
    List<@Nullable Object> cells = row.cells();
    for (int i = 0; i < cells.size(); i++) {
      if (isSpecial(cells.get(i))) {
        cells.set(i, note(cells.get(i), rowInRecord, fields.get(i).name()));
      }
    }
  }

  /** Null if no cell was special. */
  @Nullable Headers headers() {
    if (notes.isEmpty()) {
      return null;
    }
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      json.writeStartArray();
      for (Note note : notes) {
        json.writeStartObject();
        json.writeNumberField("row", note.row());
        json.writeStringField("column", note.column());
        json.writeStringField("value", note.value().toString());
        json.writeEndObject();
      }
      json.writeEndArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new ConnectHeaders().addString(HEADER, text.toString());
  }

  /** The header has every control character and line separator as a Unicode escape. */
  private static final class ControlEscapes extends CharacterEscapes {
    private static final int DELETE = 0x7f;
    private static final int LINE_SEPARATOR = 0x2028;
    private static final int PARAGRAPH_SEPARATOR = 0x2029;

    @Override
    public int[] getEscapeCodesForAscii() {
      int[] codes = standardAsciiEscapesForJSON();
      Arrays.fill(codes, 0, ' ', ESCAPE_STANDARD);
      codes[DELETE] = ESCAPE_STANDARD;
      return codes;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int c) {
      return Character.isISOControl(c) || c == LINE_SEPARATOR || c == PARAGRAPH_SEPARATOR
          ? new SerializedString("\\u%04x".formatted(c))
          : null;
    }
  }
}
