package io.iotdbwal.connect.record.layout;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TagCondition;
import io.iotdbwal.change.TreeDelete;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/** A delete as a list of alternatives. Paths with the same time range share one. */
final class DeleteLayout {
  private static final Schema STRINGS =
      SchemaBuilder.array(Schema.STRING_SCHEMA).optional().build();
  private static final Schema CONDITION =
      SchemaBuilder.struct()
          .name("io.iotdbwal.TagCondition")
          .field("tag", Schema.INT32_SCHEMA)
          .field("is", Schema.STRING_SCHEMA)
          .field("value", Schema.OPTIONAL_STRING_SCHEMA)
          .field("name", Schema.OPTIONAL_STRING_SCHEMA)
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

  private final Envelope envelope;
  private final Schema schema;
  private final UnaryOperator<String> fieldName;

  private DeleteLayout(Envelope envelope, Schema schema, UnaryOperator<String> fieldName) {
    this.envelope = envelope;
    this.schema = schema;
    this.fieldName = fieldName;
  }

  /**
   * A delete can cover many devices, so its key is always the region's.
   *
   * @param schema from the envelope, with the fields {@code table} and {@code delete}
   * @param fieldName gives the name that a column has in the records of inserts
   */
  static RecordLayout<Deletes> of(
      Envelope envelope, Schema schema, UnaryOperator<String> fieldName) {
    return new RecordLayout<>(
        Part.of(Schema.STRING_SCHEMA, (deletes, at) -> at.regionKey()),
        Part.of(schema, new DeleteLayout(envelope, schema, fieldName)::value));
  }

  /** Takes the name of the inserts' schema, so that a schema registry sees versions of one type. */
  static RecordLayout<Deletes> named(
      String name, Envelope envelope, UnaryOperator<String> fieldName) {
    Part<Object> empty =
        envelope.insert(
            name,
            body ->
                body.field("table", Schema.OPTIONAL_STRING_SCHEMA, (content, at) -> null)
                    .field("delete", ALTERNATIVES, (content, at) -> null));
    return of(envelope, empty.schema(), fieldName);
  }

  private Struct value(Deletes deletes, RecordContext context) {
    List<Struct> alternatives = alternatives(deletes);
    return envelope
        .newDelete(schema, deletes, context)
        .put("table", deletes.table())
        .put("delete", alternatives.isEmpty() ? null : alternatives);
  }

  private List<Struct> alternatives(Deletes deletes) {
    List<Struct> alternatives = new ArrayList<>();
    Map<List<Long>, List<String>> pathsByRange = new LinkedHashMap<>();
    for (Change change : deletes.alternatives()) {
      if (change instanceof TreeDelete tree) {
        pathsByRange
            .computeIfAbsent(List.of(tree.from(), tree.to()), range -> new ArrayList<>())
            .add(tree.path());
      } else if (change instanceof TableDelete table) {
        List<String> columns = table.columns().stream().map(fieldName).toList();
        alternatives.add(
            range(table.from(), table.to())
                .put(
                    "match",
                    table.match().stream().map(each -> condition(each, deletes.tags())).toList())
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

  private Struct condition(TagCondition condition, List<String> tags) {
    int tag = condition.tag();
    return new Struct(CONDITION)
        .put("tag", tag)
        .put("is", condition.test().name().toLowerCase(Locale.ROOT))
        .put("value", condition.value())
        .put("name", tag >= 1 && tag <= tags.size() ? fieldName.apply(tags.get(tag - 1)) : null);
  }
}
