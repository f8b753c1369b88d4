package io.iotdbwal.connect.record;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TagCondition;
import io.iotdbwal.change.TreeDelete;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.SkippedFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** A delete as a list of alternatives, split by size. */
final class DeleteFormat {
  private static final Schema STRINGS =
      SchemaBuilder.array(Schema.STRING_SCHEMA).optional().build();
  private static final Schema CONDITION =
      SchemaBuilder.struct()
          .name("io.iotdbwal.TagCondition")
          .field("tag", Schema.INT32_SCHEMA)
          .field("is", Schema.STRING_SCHEMA)
          .field("value", Schema.OPTIONAL_STRING_SCHEMA)
          .build();
  private static final Schema ALTERNATIVE =
      SchemaBuilder.struct()
          .name("io.iotdbwal.Deletion")
          .field("paths", STRINGS)
          .field("match", SchemaBuilder.array(CONDITION).optional().build())
          .field("last_tag", Schema.OPTIONAL_INT32_SCHEMA)
          .field("columns", STRINGS)
          .field("from", Schema.OPTIONAL_INT64_SCHEMA)
          .field("to", Schema.OPTIONAL_INT64_SCHEMA)
          .build();

  /** The {@code delete} field. */
  static final Schema ALTERNATIVES = SchemaBuilder.array(ALTERNATIVE).optional().build();

  private final Schema envelope;
  private final SourceInfo sources;
  private final RecordSettings settings;

  DeleteFormat(Schema envelope, SourceInfo sources, RecordSettings settings) {
    this.envelope = envelope;
    this.sources = sources;
    this.settings = settings;
  }

  /** With an envelope of its own, which to a schema registry is a version of the inserts'. */
  static DeleteFormat named(String name, RecordSettings settings) {
    Schema envelope =
        SchemaBuilder.struct()
            .name(name)
            .field("op", Schema.STRING_SCHEMA)
            .field("database", Schema.STRING_SCHEMA)
            .field("table", Schema.OPTIONAL_STRING_SCHEMA)
            .field("delete", ALTERNATIVES)
            .field("source", SourceInfo.OF_ROWS.schema)
            .build();
    return new DeleteFormat(envelope, SourceInfo.OF_ROWS, settings);
  }

  static @Nullable String table(Change change) {
    return change instanceof TableDelete delete ? delete.table() : null;
  }

  /** A delete can cover many devices, so its key is always the region's. */
  FormatResult next(RowCursor walk, String topic) {
    String table = table(walk.current());
    Struct value =
        new Struct(envelope)
            .put("op", "delete")
            .put("database", walk.origin.region().database())
            .put("table", table)
            .put("source", sources.at(walk));
    long bytes =
        JsonSize.measure(new FormatResult.RecordData(topic, walk.regionKey, value, null, 0));
    List<Change> taken = new ArrayList<>();
    while (!walk.done() && Objects.equals(table, table(walk.current()))) {
      long more = JsonSize.of(alternatives(List.of(walk.current())));
      if (bytes + more > settings.maxBytes()) {
        if (taken.isEmpty()) {
          return refuse(walk, bytes + more);
        }
        break;
      }
      bytes += more;
      taken.add(walk.current());
      walk.passRows(1);
    }
    value.put("delete", alternatives(taken));
    return new FormatResult.RecordData(topic, walk.regionKey, value, null, bytes);
  }

  private FormatResult refuse(RowCursor walk, long bytes) {
    Position at = walk.position();
    String reason =
        "The delete of %s is skipped: its record needs %s bytes, where record.max.bytes is %s"
            .formatted(describe(walk.current()), bytes, settings.maxBytes());
    walk.passRows(1);
    return new FormatResult.RejectedRow(SkippedFile.Cause.OVERSIZED_RECORD, at, reason);
  }

  private static String describe(Change change) {
    if (change instanceof TreeDelete tree) {
      return "%s from time %s to %s"
          .formatted(UnfitException.quote(tree.path()), tree.from(), tree.to());
    }
    TableDelete delete = (TableDelete) change;
    String match =
        delete.match().stream()
            .map(tag -> tag.tag() + "=" + Objects.requireNonNullElse(tag.value(), tag.test()))
            .collect(Collectors.joining(", "));
    return "table %s with tags %s from time %s to %s"
        .formatted(
            UnfitException.quote(delete.table()),
            UnfitException.quote(match),
            delete.from(),
            delete.to());
  }

  private List<Struct> alternatives(List<Change> deletes) {
    List<Struct> alternatives = new ArrayList<>();
    Map<List<Long>, List<String>> pathsByRange = new LinkedHashMap<>();
    for (Change change : deletes) {
      if (change instanceof TreeDelete tree) {
        pathsByRange
            .computeIfAbsent(List.of(tree.from(), tree.to()), range -> new ArrayList<>())
            .add(tree.path());
      } else if (change instanceof TableDelete table) {
        List<String> columns = table.columns().stream().map(settings::fieldName).toList();
        alternatives.add(
            range(table.from(), table.to())
                .put("match", table.match().stream().map(DeleteFormat::condition).toList())
                .put("last_tag", table.lastTag())
                .put("columns", columns.isEmpty() ? null : columns));
      }
    }
    pathsByRange.forEach(
        (range, paths) -> alternatives.add(range(range.get(0), range.get(1)).put("paths", paths)));
    return alternatives;
  }

  private static Struct range(long from, long to) {
    return new Struct(ALTERNATIVE)
        .put("from", from == Long.MIN_VALUE ? null : from)
        .put("to", to == Long.MAX_VALUE ? null : to);
  }

  private static Struct condition(TagCondition condition) {
    return new Struct(CONDITION)
        .put("tag", condition.tag())
        .put("is", condition.test().name().toLowerCase(Locale.ROOT))
        .put("value", condition.value());
  }
}
