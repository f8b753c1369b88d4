package io.iotdbwal.connect.record;

import io.iotdbwal.format.Change;
import io.iotdbwal.format.TableDelete;
import io.iotdbwal.format.TagCondition;
import io.iotdbwal.format.TreeDelete;
import io.iotdbwal.replay.Position;
import io.iotdbwal.replay.SkippedFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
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
  private static final Schema ENVELOPE =
      SchemaBuilder.struct()
          .name(RowFormat.ENVELOPE)
          .field("op", Schema.STRING_SCHEMA)
          .field("database", Schema.STRING_SCHEMA)
          .field("table", Schema.OPTIONAL_STRING_SCHEMA)
          .field("delete", SchemaBuilder.array(ALTERNATIVE).optional().build())
          .field("source", Sources.SCHEMA)
          .build();

  /** An alternative's field names and numbers, as JSON. */
  private static final int ALTERNATIVE_BYTES = 160;

  private static final int CONDITION_BYTES = 64;

  private final int maxBytes;

  DeleteFormat(int maxBytes) {
    this.maxBytes = maxBytes;
  }

  static @Nullable String table(Change change) {
    return change instanceof TableDelete delete ? delete.table() : null;
  }

  Piece next(Walk walk, String topic) {
    String table = table(walk.current());
    Position start = walk.position();
    List<Change> taken = new ArrayList<>();
    long bytes = JsonSize.ENVELOPE + 3 * JsonSize.of(walk.regionKey) + JsonSize.of(table);
    while (!walk.done() && Objects.equals(table, table(walk.current()))) {
      long more = size(walk.current());
      if (bytes + more > maxBytes) {
        break;
      }
      bytes += more;
      taken.add(walk.current());
      walk.passRows(1);
    }
    if (taken.isEmpty()) {
      String what = walk.current().toString();
      walk.passRows(1);
      return new Piece.Refusal(
          SkippedFile.Cause.OVERSIZED_RECORD,
          start,
          "A delete is too large for a record: " + what.substring(0, Math.min(200, what.length())));
    }
    Struct value =
        new Struct(ENVELOPE)
            .put("op", "delete")
            .put("database", walk.origin.region().database())
            .put("table", table)
            .put("delete", alternatives(taken))
            .put("source", Sources.of(walk.origin, walk.step, start.row()));
    return new Piece.Message(topic, walk.regionKey, value, null, bytes);
  }

  private static List<Struct> alternatives(List<Change> deletes) {
    List<Struct> alternatives = new ArrayList<>();
    Map<List<Long>, List<String>> pathsByRange = new LinkedHashMap<>();
    for (Change change : deletes) {
      if (change instanceof TreeDelete tree) {
        pathsByRange
            .computeIfAbsent(List.of(tree.from(), tree.to()), range -> new ArrayList<>())
            .add(tree.path());
      } else if (change instanceof TableDelete table) {
        alternatives.add(
            range(table.from(), table.to())
                .put("match", table.match().stream().map(DeleteFormat::condition).toList())
                .put("last_tag", table.lastTag())
                .put("columns", table.columns().isEmpty() ? null : table.columns()));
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

  private static long size(Change change) {
    if (change instanceof TableDelete table) {
      return ALTERNATIVE_BYTES
          + table.match().stream().mapToLong(c -> CONDITION_BYTES + JsonSize.of(c.value())).sum()
          + table.columns().stream().mapToLong(name -> 1 + JsonSize.of(name)).sum();
    }
    return ALTERNATIVE_BYTES + JsonSize.of(((TreeDelete) change).path());
  }
}
