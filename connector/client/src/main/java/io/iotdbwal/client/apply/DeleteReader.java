package io.iotdbwal.client.apply;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads the value of one delete. */
final class DeleteReader {
  private final JsonObject value;
  private final Source source;
  private final UnaryOperator<String> columnName;

  /** {@code columnName} gives IoTDB's name for a name in the record. */
  DeleteReader(JsonObject value, Source source, UnaryOperator<String> columnName) {
    this.value = value;
    this.source = source;
    this.columnName = columnName;
  }

  Delete read() {
    String database = value.text("database");
    String table = value.optionalText("table");
    List<Deletion> deletions = new ArrayList<>();
    for (JsonObject alternative : value.list("delete", JsonObject.class)) {
      long from = alternative.number("from", Long.MIN_VALUE);
      long to = alternative.number("to", Long.MAX_VALUE);
      if (table == null) {
        for (String path : alternative.list("paths", String.class)) {
          deletions.add(Deletion.ofPath(database, path, from, to));
        }
      } else {
        List<TagCondition> conditions =
            alternative.list("match", JsonObject.class).stream().map(this::condition).toList();
        Integer lastTag =
            alternative.get("last_tag") == null ? null : alternative.integer("last_tag", 0);
        deletions.add(
            Deletion.ofTable(database, table, conditions, lastTag, columns(alternative), from, to));
      }
    }
    return new Delete(source, database, table, deletions);
  }

  private @Nullable List<String> columns(JsonObject alternative) {
    return alternative.get("columns") == null
        ? null
        : alternative.list("columns", String.class).stream().map(columnName).toList();
  }

  private TagCondition condition(JsonObject condition) {
    TagCondition.Is is = ChangeParser.constant(TagCondition.Is.class, "is", condition.text("is"));
    String name = condition.optionalText("name");
    return new TagCondition(
        condition.integer("tag", 1),
        name == null ? null : columnName.apply(name),
        is,
        is == TagCondition.Is.EQUAL ? condition.text("value") : null);
  }
}
