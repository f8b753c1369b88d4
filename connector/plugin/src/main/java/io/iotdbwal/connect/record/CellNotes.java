package io.iotdbwal.connect.record;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.iotdbwal.change.Column;
import io.iotdbwal.change.DataType;
import io.iotdbwal.connect.record.layout.Rows;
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
 * Lists in headers the cells of one record that a consumer may not get as IoTDB has them: text that
 * is not UTF-8, and the NaNs, infinities and negative zeros that {@code JsonConverter} reads back
 * as zero.
 */
final class CellNotes {
  private static final String FLOATS_HEADER = "iotdbwal.special_floats";
  private static final String TEXTS_HEADER = "iotdbwal.invalid_text";
  private static final long NEGATIVE_ZERO = Double.doubleToRawLongBits(-0.0);
  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .characterEscapes(new ControlEscapes())
          .disable(JsonWriteFeature.WRITE_HEX_UPPER_CASE)
          .build();

  private record Note(int row, String column, Object value) {}

  private final boolean nullifies;
  private final List<Note> floats = new ArrayList<>();
  private final List<Note> texts = new ArrayList<>();

  /** {@code nullifies} says that NaNs and infinities are published as null. */
  CellNotes(boolean nullifies) {
    this.nullifies = nullifies;
  }

  static boolean isSpecialFloat(@Nullable Object cell) {
    return cell instanceof Double wide
        ? isSpecialFloat(wide.doubleValue())
        : cell instanceof Float narrow && isSpecialFloat(narrow.doubleValue());
  }

  static boolean isSpecialFloat(DataType type, long bits) {
    return type == DataType.DOUBLE
        ? isSpecialFloat(Double.longBitsToDouble(bits))
        : type == DataType.FLOAT && isSpecialFloat(Float.intBitsToFloat((int) bits));
  }

  private static boolean isSpecialFloat(double value) {
    return !Double.isFinite(value) || Double.doubleToRawLongBits(value) == NEGATIVE_ZERO;
  }

  /** Notes the cell if it is special, and returns what to publish for it. */
  @Nullable Object note(@Nullable Object cell, int rowInRecord, String column) {
    if (cell instanceof InvalidText text) {
      texts.add(new Note(rowInRecord, column, text.base64() ? "base64" : "replaced"));
      return text.published();
    }
    if (cell == null || !isSpecialFloat(cell)) {
      return cell;
    }
    floats.add(new Note(rowInRecord, column, cell));
    // Every sink takes -0.0, so null would only lose more.
    return nullifies && !Double.isFinite(((Number) cell).doubleValue()) ? null : cell;
  }

  /** Notes the special cells, and replaces each with what to publish for it. */
  void note(Rows rows, List<Column> fields) {
    for (int row = 0; rows.hasObjects() && row < rows.size(); row++) {
      for (int field = 0; field < fields.size(); field++) {
        Object cell = rows.object(row, field);
        if (isSpecialFloat(cell) || cell instanceof InvalidText) {
          rows.setObject(row, field, note(cell, row, fields.get(field).name()));
        }
      }
    }
  }

  /** Null if no cell was special. */
  @Nullable Headers headers() {
    if (floats.isEmpty() && texts.isEmpty()) {
      return null;
    }
    Headers headers = new ConnectHeaders();
    if (!floats.isEmpty()) {
      headers.addString(FLOATS_HEADER, json(floats));
    }
    if (!texts.isEmpty()) {
      headers.addString(TEXTS_HEADER, json(texts));
    }
    return headers;
  }

  private static String json(List<Note> notes) {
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
    return text.toString();
  }

  /** A header has every control character and line separator as a Unicode escape. */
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
