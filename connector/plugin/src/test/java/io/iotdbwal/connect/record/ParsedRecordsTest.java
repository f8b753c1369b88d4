package io.iotdbwal.connect.record;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.change.DataType;
import io.iotdbwal.client.apply.Change;
import io.iotdbwal.client.apply.ChangeParser;
import io.iotdbwal.client.apply.Delete;
import io.iotdbwal.client.apply.Device;
import io.iotdbwal.client.apply.Insert;
import io.iotdbwal.client.apply.Source;
import io.iotdbwal.connect.json.StreamingJsonConverter;
import io.iotdbwal.testing.Corpus;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.Converter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** In every format and from every JSON converter, the client reads what the row structs hold. */
class ParsedRecordsTest {
  @TempDir Path temp;

  @ParameterizedTest
  @MethodSource("io.iotdbwal.testing.Corpus#cases")
  void readsWhatRealServersLogged(String name) throws Exception {
    assertParsed(Corpus.dataNode(name));
  }

  @Test
  void readsExtremeValuesAndOddNames() throws Exception {
    TabletEntry entry =
        new TabletEntry("a \"b\".c")
            .times(Long.MIN_VALUE, -1, 0, Long.MAX_VALUE)
            .tag("li ne", null, "", "null", "\"`\\")
            .attribute("_u0031x", "温度", null, "", "x")
            .field("payload", DataType.FLOAT, 7.038531e-26f, -0.0f, Float.NaN, Float.MIN_VALUE)
            .field("1x", DataType.DOUBLE, 2e23, -0.0, Double.NEGATIVE_INFINITY, Double.MAX_VALUE)
            .field("_", DataType.INT64, Long.MIN_VALUE, Long.MAX_VALUE, 0, null)
            .field("$1\\", DataType.DATE, 10000101, 99991231, 19691231, null)
            .field("😀", DataType.BLOB, new byte[0], new byte[] {-1, 0}, null, null)
            .field("values", DataType.TEXT, "NaN", "", "\u0000\n", null);

    assertParsed(Published.node(temp, "plant", entry.bytes(1)));
  }

  private static void assertParsed(Path node) throws Exception {
    List<SourceRecord> rows = data(node);
    Converter streaming = new StreamingJsonConverter();
    streaming.configure(Map.of(), false);
    assertThat(rows).isNotEmpty();
    for (String format : List.of("row", "point", "tablet")) {
      boolean point = format.equals("point");
      for (String names : List.of("none", "avro")) {
        ChangeParser parser =
            names.equals("avro") ? ChangeParser.withAvroNames() : new ChangeParser();
        List<SourceRecord> records =
            data(node, "record.format=" + format, "field.name.adjustment.mode=" + names);
        for (Converter converter : List.of(Published.WITH_SCHEMAS, Published.PLAIN, streaming)) {
          boolean typed = point || converter == Published.WITH_SCHEMAS;
          Facts expected = new Facts(typed, !point);
          rows.forEach(row -> expected.add((Struct) row.value()));
          Facts parsed = new Facts(typed, !point);
          for (SourceRecord each : records) {
            parsed.add(
                parser.parse(converter.fromConnectData("", each.valueSchema(), each.value())));
          }

          assertThat(parsed.byPosition)
              .as("%s, %s, %s", format, names, converter)
              .isEqualTo(expected.byPosition);
        }
      }
    }
  }

  private static List<SourceRecord> data(Path node, String... settings) throws Exception {
    return Published.of(node, settings).stream().filter(each -> !Published.isGap(each)).toList();
  }

  /** What is said of each row and each delete, in one form for structs and for parsed changes. */
  private static final class Facts {
    final Map<List<Object>, Map<String, Object>> byPosition = new HashMap<>();
    private final boolean typed;
    private final boolean nullAttributes;

    Facts(boolean typed, boolean nullAttributes) {
      this.typed = typed;
      this.nullAttributes = nullAttributes;
    }

    void add(Change change) {
      if (change instanceof Delete delete) {
        List<Object> alternatives = new ArrayList<>();
        for (var each : delete.alternatives()) {
          List<?> match =
              each.conditions().stream()
                  .map(tag -> list(tag.position(), tag.is().name(), tag.value(), tag.name()))
                  .toList();
          List<String> columns = each.columns() == null ? null : List.copyOf(each.columns());
          alternatives.add(
              list(each.from(), each.to(), each.path(), match, each.lastTag(), columns));
        }
        at(change.source(), 0).put("delete", list(change.database(), change.table(), alternatives));
        return;
      }
      Insert insert = (Insert) change;
      for (int row = 0; row < insert.rows(); row++) {
        Map<String, Object> facts = at(insert.source(), row);
        facts.put("row", list(insert.device(row), insert.time(row)));
        insert.attributes(row).forEach((name, value) -> facts.put("attribute " + name, value));
        for (int field = 0; field < insert.fields().size(); field++) {
          Object value = insert.value(row, field);
          assertThat(insert.type(field) != null).isEqualTo(typed);
          if (value != null) {
            facts.put(
                "field " + insert.fields().get(field),
                !typed
                    ? asFloat(value)
                    : value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value);
          }
        }
      }
    }

    void add(Struct record) {
      Struct source = record.getStruct("source");
      Map<String, Object> facts =
          at(
              List.of("cluster", "node", "region", "epoch", "file", "entry", "row", "time_unit")
                  .stream()
                  .map(source::get)
                  .toArray());
      String database = record.getString("database");
      String table = record.schema().field("table") == null ? null : record.getString("table");
      if (record.get("op").equals("delete")) {
        facts.put("delete", list(database, table, alternatives(record)));
        return;
      }
      Device device =
          table == null
              ? Device.ofPath(database, record.getString("device"))
              : Device.ofTable(database, table, group(record, "tags"));
      facts.put("row", list(device, record.get("time")));
      if (table != null) {
        Map<String, String> attributes = group(record, "attributes");
        attributes.values().removeIf(value -> value == null && !nullAttributes);
        attributes.forEach((name, value) -> facts.put("attribute " + name, value));
      }
      Map<String, Object> values = group(record, "values");
      values.values().removeIf(Objects::isNull);
      values.forEach(
          (name, value) -> facts.put("field " + name, typed ? typed(value) : untyped(value)));
    }

    private static List<Object> alternatives(Struct record) {
      List<Object> alternatives = new ArrayList<>();
      for (Struct each : record.<Struct>getArray("delete")) {
        long from = Objects.requireNonNullElse(each.getInt64("from"), Long.MIN_VALUE);
        long to = Objects.requireNonNullElse(each.getInt64("to"), Long.MAX_VALUE);
        if (each.get("paths") != null) {
          each.getArray("paths")
              .forEach(path -> alternatives.add(list(from, to, path, List.of(), null, null)));
          continue;
        }
        List<Object> match = new ArrayList<>();
        for (Struct tag : each.<Struct>getArray("match")) {
          String is = tag.getString("is").toUpperCase(Locale.ROOT);
          match.add(list(tag.get("tag"), is, tag.get("value"), tag.get("name")));
        }
        alternatives.add(list(from, to, null, match, each.get("last_tag"), each.get("columns")));
      }
      return alternatives;
    }

    private static Object typed(Object value) {
      if (value instanceof Date date) {
        return LocalDate.ofInstant(date.toInstant(), ZoneOffset.UTC);
      }
      return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }

    private static Object untyped(Object value) {
      if (value instanceof Date) {
        return ((LocalDate) typed(value)).toEpochDay();
      } else if (value instanceof byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
      } else if (value instanceof Integer number) {
        return number.longValue();
      }
      boolean text = value instanceof Number number && !Double.isFinite(number.doubleValue());
      return text ? value.toString() : asFloat(value);
    }

    /** Without a schema a FLOAT arrives as the Double of its digits. */
    private static Object asFloat(Object value) {
      return value instanceof Double ? Float.valueOf(value.toString()) : value;
    }

    @SuppressWarnings("unchecked")
    private static <T> Map<String, T> group(Struct record, String name) {
      Map<String, T> cells = new HashMap<>();
      Struct group = record.getStruct(name);
      group.schema().fields().forEach(field -> cells.put(field.name(), (T) group.get(field)));
      return cells;
    }

    private Map<String, Object> at(Source source, int row) {
      var origin = source.origin();
      return at(
          origin.cluster(),
          origin.node(),
          origin.region(),
          source.epoch(),
          source.file(),
          source.entry(),
          source.row() + row,
          source.timeUnit());
    }

    private Map<String, Object> at(Object... position) {
      return byPosition.computeIfAbsent(list(position), key -> new HashMap<>());
    }

    private static List<Object> list(Object... items) {
      return Arrays.asList(items);
    }
  }
}
