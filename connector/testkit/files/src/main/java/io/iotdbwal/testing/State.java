package io.iotdbwal.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.iotdbwal.change.Column;
import io.iotdbwal.change.DataType;
import io.iotdbwal.change.Insert;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Rows in a form that can be compared with a case's {@code state.jsonl}: one line for each cell,
 * and one for each row of a table, which can exist with no cell. Attributes are left out.
 */
public final class State {
  private static final ObjectMapper JSON = new ObjectMapper();

  /**
   * One cell, or with the column {@link #ROW} the fact that a table's row exists.
   *
   * @param tags those that are not null
   * @param type a {@link DataType}'s name
   * @param value as {@link State#text} gives it
   */
  public record Cell(
      String database,
      String target,
      Map<String, String> tags,
      long time,
      String column,
      String type,
      String value) {
    public static final String ROW = "";

    /** The same place, for comparing where types differ. */
    public Cell withoutValue() {
      return new Cell(database, target, tags, time, column, "", "");
    }
  }

  private State() {}

  /** What SELECT returned in a case of {@link States}. */
  public static List<Cell> expected(String name) {
    try {
      List<Cell> cells = new ArrayList<>();
      for (String line : Files.readAllLines(States.ROOT.resolve(name).resolve("state.jsonl"))) {
        cells.addAll(cellsOf(JSON.readTree(line)));
      }
      return cells;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The cells of one insert line, of a state or of the corpus. */
  public static List<Cell> cellsOf(JsonNode line) {
    String database = line.get("database").asText();
    boolean table = line.has("table");
    String target = line.get(table ? "table" : "device").asText();
    long time = line.get("time").asLong();
    Map<String, String> tags = new TreeMap<>();
    for (Map.Entry<String, JsonNode> tag : line.path("tags").properties()) {
      tags.put(tag.getKey(), tag.getValue().asText());
    }
    List<Cell> cells = new ArrayList<>();
    if (table) {
      cells.add(new Cell(database, target, tags, time, Cell.ROW, "", ""));
    }
    for (Map.Entry<String, JsonNode> cell : line.path("values").properties()) {
      String type = cell.getValue().get(0).asText();
      String value = cell.getValue().get(1).asText();
      cells.add(new Cell(database, target, tags, time, cell.getKey(), type, value));
    }
    return cells;
  }

  public static List<Cell> cellsOf(String database, Insert insert) {
    List<Cell> cells = new ArrayList<>();
    for (int row = 0; row < insert.rows(); row++) {
      long time = insert.time(row);
      Map<String, String> tags = new TreeMap<>();
      if (insert.table()) {
        cells.add(new Cell(database, insert.target(), tags, time, Cell.ROW, "", ""));
      }
      for (int i = 0; i < insert.columns().size(); i++) {
        Column column = insert.columns().get(i);
        Object value = insert.value(row, i);
        if (value != null && column.category() == Column.Category.TAG) {
          tags.put(column.name(), (String) value);
        } else if (value != null && column.category() == Column.Category.FIELD) {
          String type = column.type().name();
          String text = text(column.type(), value);
          cells.add(new Cell(database, insert.target(), tags, time, column.name(), type, text));
        }
      }
    }
    return cells;
  }

  /** A value of the Java type that its {@link DataType} names, as {@code state.jsonl} spells it. */
  public static String text(DataType type, Object value) {
    return switch (type) {
      case BLOB, OBJECT -> HexFormat.of().formatHex((byte[]) value);
      case DATE -> {
        int date = (Integer) value;
        yield LocalDate.of(date / 10_000, date / 100 % 100, date % 100).toString();
      }
      default -> value.toString();
    };
  }
}
