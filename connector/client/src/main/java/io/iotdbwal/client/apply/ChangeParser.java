package io.iotdbwal.client.apply;

import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the values of data topics: inserts and deletes in the formats {@code row}, {@code point}
 * and {@code tablet}, as JSON with or without {@code JsonConverter}'s schema. Fields may come in
 * any order, and unknown ones are ignored. A parser is thread-safe.
 */
public final class ChangeParser {
  private static final Pattern AVRO_ESCAPE = Pattern.compile("_u([0-9A-F]{4})");
  private static final String AVRO_EMPTY_NAME = "_u005F";

  private final UnaryOperator<String> columnName;

  /** Creates a parser that takes the names of columns as they are. */
  public ChangeParser() {
    this(UnaryOperator.identity());
  }

  private ChangeParser(UnaryOperator<String> columnName) {
    this.columnName = columnName;
  }

  /**
   * A parser for a connector with {@code field.name.adjustment.mode=avro}, which gives columns
   * their names in IoTDB again. Like the connector, it leaves the point format alone.
   */
  public static ChangeParser withAvroNames() {
    return new ChangeParser(ChangeParser::unescape);
  }

  /**
   * Reads one record's value.
   *
   * @throws MalformedRecordException if it is null, or anything but an insert or a delete
   */
  public Change parse(byte @Nullable [] json) {
    if (json == null) {
      throw new MalformedRecordException("the record has no value");
    }
    JsonObject root = JsonObject.parse(json);
    boolean envelope = root.get("op") == null && root.get("payload") != null;
    JsonObject value = envelope ? root.object("payload") : root;
    String op = value.text("op");
    Source source = source(value.object("source"));
    UnaryOperator<String> names = source.ofPoint() ? UnaryOperator.identity() : columnName;
    return switch (op) {
      case "insert" ->
          new InsertReader(value, source, names)
              .read(envelope && root.get("schema") != null ? root.object("schema") : null);
      case "delete" -> new DeleteReader(value, source, names).read();
      default -> throw new MalformedRecordException("'op' is '" + op + "'");
    };
  }

  private static Source source(JsonObject source) {
    return new Source(
        new Origin(
            source.text("cluster"),
            source.integer("node", Integer.MIN_VALUE),
            source.text("region")),
        source.get("term") == null ? null : source.number("term"),
        source.number("epoch"),
        source.number("file"),
        source.number("entry"),
        source.integer("row", 0),
        source.get("column") == null ? Source.NO_COLUMN : source.integer("column", 0),
        source.optionalText("snapshot"),
        source.optionalText("time_unit"));
  }

  static <E extends Enum<E>> E constant(Class<E> type, String field, String text) {
    try {
      return Enum.valueOf(type, text.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw new MalformedRecordException("'" + field + "' is '" + text + "'", e);
    }
  }

  private static String unescape(String name) {
    if (!name.contains("_u")) {
      return name;
    }
    return name.equals(AVRO_EMPTY_NAME)
        ? ""
        : AVRO_ESCAPE
            .matcher(name)
            .replaceAll(
                escape ->
                    Matcher.quoteReplacement(
                        Character.toString(Integer.parseInt(escape.group(1), 16))));
  }
}
