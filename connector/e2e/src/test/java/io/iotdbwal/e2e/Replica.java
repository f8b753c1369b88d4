package io.iotdbwal.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.LocalDate;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A downstream copy that applies records as the manual says, with values as SELECT prints them. */
final class Replica {
  /** {@code device} is a tree path alone, or a table row's tags in the table's order. */
  record Cell(List<String> device, long time, String column) {}

  /** A character of a name, or a name in backquotes, inside which a dot separates nothing. */
  private static final String LEVEL_PART = "(?:`[^`]*`|[^.`])";

  private static final Pattern LEVEL = Pattern.compile(LEVEL_PART + "+");

  private final List<String> tagOrder;
  private final Map<String, Map<Cell, String>> regions = new HashMap<>();
  private int deletes;

  Replica(String... tagOrder) {
    this.tagOrder = List.of(tagOrder);
  }

  Map<Cell, String> cells() {
    Map<Cell, String> all = new HashMap<>();
    for (Map<Cell, String> cells : regions.values()) {
      cells.forEach(
          (cell, value) -> {
            if (all.put(cell, value) != null) {
              throw new AssertionError("Two regions have " + cell);
            }
          });
    }
    return all;
  }

  int deletes() {
    return deletes;
  }

  /** A delete reaches the cells of its own region alone. */
  void apply(JsonNode record) {
    Map<Cell, String> cells =
        regions.computeIfAbsent(record.at("/source/region").asText(), region -> new HashMap<>());
    if (record.required("op").asText().equals("delete")) {
      deletes++;
      for (JsonNode alternative : record.required("delete")) {
        cells.keySet().removeIf(cell -> covers(alternative, cell));
      }
      return;
    }
    List<String> device = device(record);
    for (Map.Entry<String, JsonNode> value : record.required("values").properties()) {
      if (!value.getValue().isNull()) {
        cells.put(
            new Cell(device, record.required("time").asLong(), value.getKey()),
            text(value.getKey(), value.getValue()));
      }
    }
  }

  List<String> device(JsonNode insert) {
    return insert.hasNonNull("device")
        ? List.of(insert.get("device").asText())
        : tagOrder.stream().map(tag -> insert.path("tags").path(tag).textValue()).toList();
  }

  private static String text(String column, JsonNode value) {
    return switch (column) {
      case "c_blob" -> "0x" + HexFormat.of().formatHex(Base64.getDecoder().decode(value.asText()));
      case "c_date" -> LocalDate.ofEpochDay(value.asLong()).toString();
      default -> value.asText();
    };
  }

  private static boolean covers(JsonNode delete, Cell cell) {
    if (cell.time() < delete.path("from").asLong(Long.MIN_VALUE)
        || cell.time() > delete.path("to").asLong(Long.MAX_VALUE)) {
      return false;
    }
    if (delete.hasNonNull("paths")) {
      String series = cell.device().get(0) + "." + cell.column();
      return each(delete, "paths").anyMatch(path -> series.matches(regex(path.asText())));
    }
    return each(delete, "match").allMatch(condition -> holds(condition, cell.device()))
        && (!delete.hasNonNull("columns")
            || each(delete, "columns").anyMatch(column -> column.asText().equals(cell.column())));
  }

  private static boolean holds(JsonNode condition, List<String> tags) {
    String tag = tags.get(condition.required("tag").asInt() - 1);
    return switch (condition.required("is").asText()) {
      case "equal" -> Objects.equals(tag, condition.required("value").asText());
      case "null" -> tag == null;
      case "not_null" -> tag != null;
      default -> throw new AssertionError("Unknown condition " + condition);
    };
  }

  private static String regex(String pathPattern) {
    return LEVEL
        .matcher(pathPattern)
        .results()
        .map(level -> levelRegex(level.group()))
        .collect(Collectors.joining("\\."));
  }

  private static String levelRegex(String level) {
    if (level.equals("**")) {
      return LEVEL + "(?:\\." + LEVEL + ")*";
    }
    if (level.startsWith("`")) {
      return Pattern.quote(level);
    }
    return Stream.of(level.split("\\*", -1))
        .map(Pattern::quote)
        .collect(Collectors.joining(LEVEL_PART + "*"));
  }

  private static Stream<JsonNode> each(JsonNode parent, String field) {
    return parent.path(field).valueStream();
  }
}
