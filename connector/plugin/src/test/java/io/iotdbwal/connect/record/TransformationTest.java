package io.iotdbwal.connect.record;

import static io.iotdbwal.connect.record.Published.json;
import static io.iotdbwal.connect.record.Published.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.connect.config.RiskySettings;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.Entries;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.transforms.Transformation;
import org.apache.kafka.connect.transforms.predicates.HasHeaderKey;
import org.apache.kafka.connect.transforms.predicates.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Kafka's own predicates can tell a delete from an insert. */
class TransformationTest {
  private static final Path DOCS = Path.of(System.getProperty("iotdbwal.root"), "docs");
  private static final Pattern EXAMPLE =
      Pattern.compile("```properties\n((?:predicates|transforms)=.*?)```", Pattern.DOTALL);

  @TempDir Path temp;

  private final Properties settings = new Properties();

  @ParameterizedTest
  @ValueSource(strings = {"row", "point", "tablet"})
  void everyDeleteHasTheHeaderAndNoInsertHas(String format) throws Exception {
    try (Predicate<SourceRecord> isDelete = new HasHeaderKey<>()) {
      isDelete.configure(Map.of("name", "iotdbwal.delete"));
      for (String name : List.of("iotdb-2.0.10/tree-types", "iotdb-2.0.10/table-types")) {
        assertThat(Published.of(Corpus.dataNode(name), "record.format=" + format))
            .extracting(record -> json(record).get("op").asText() + " " + isDelete.test(record))
            .containsOnly("insert false", "delete true");
      }
    }
  }

  @Test
  void theManualsExampleReachesInsertsAlone() throws Exception {
    load("records.md", 1);

    List<String> results = new ArrayList<>();
    for (SourceRecord record : everyKind()) {
      SourceRecord result = transform(record);
      assertThat(result.value()).isEqualTo(record.value());
      results.add(result.topic() + header(result, "device") + header(result, "iotdbwal.delete"));
    }

    assertThat(results)
        .containsOnly(
            "iotdb.root.sg root.sg.d1", "iotdb.root.sg true", "iotdb-gaps", "iotdb-heartbeat");
  }

  @Test
  void theManualsValueToKeyChangesTheKeysOfInsertsAlone() throws Exception {
    load("records.md", 2);

    List<String> changed = new ArrayList<>();
    for (SourceRecord record : everyKind()) {
      SourceRecord result = transform(record);
      assertThat(result.value()).isEqualTo(record.value());
      if (!result.key().equals(record.key())) {
        changed.add(json(record).get("op").asText() + " " + result.key());
      }
    }

    assertThat(changed).containsOnly("insert Struct{device=root.sg.d1,time=1}");
  }

  @Test
  void theExampleOfTheGapsPageReachesDataAlone() throws Exception {
    load("gaps.md", 1);

    List<String> results = new ArrayList<>();
    for (SourceRecord record : everyKind()) {
      results.add(record.topic() + json(transform(record)).path("site"));
    }

    assertThat(results).containsOnly("iotdb.root.sg\"north\"", "iotdb-gaps", "iotdb-heartbeat");
  }

  @ParameterizedTest
  @CsvSource({"records.md, 1, device", "records.md, 2, key", "gaps.md, 1, site"})
  void anExampleRaisesAWarningOnlyWithoutItsPredicate(String page, int blocks, String alias)
      throws Exception {
    load(page, blocks);
    Map<String, String> all = settingsUnder("");
    all.put("iotdb.node.urls", "127.0.0.1:1");
    all.put("notification.enabled.channels", "sink");
    assertThat(RiskySettings.in(all)).isEmpty();

    all.remove("transforms." + alias + ".predicate");

    assertThat(RiskySettings.in(all))
        .singleElement()
        .extracting(RiskySettings.Risk::problem)
        .asString()
        .contains(alias, "iotdb-gaps", "iotdb-heartbeat");
  }

  /** Takes a page's first examples, of which a later one changes those before it. */
  private void load(String page, int blocks) throws Exception {
    List<MatchResult> examples =
        EXAMPLE.matcher(Files.readString(DOCS.resolve(page))).results().toList();
    for (MatchResult example : examples.subList(0, blocks)) {
      settings.load(new StringReader(example.group(1)));
    }
  }

  /** Inserts with and without types, a delete, a gap event and heartbeats. */
  private List<SourceRecord> everyKind() throws Exception {
    List<SourceRecord> records = new ArrayList<>(Published.events(temp));
    Path node = node(temp, "root.sg", Entries.row(1, 1), Entries.treeDelete(2, "root.sg.**", 0, 5));
    records.addAll(Published.of(node, "record.types=true"));
    return records;
  }

  /** Does what a worker does with the settings. */
  private SourceRecord transform(SourceRecord original) throws Exception {
    SourceRecord record = original;
    for (String alias : settings.getProperty("transforms").split(",")) {
      String prefix = "transforms." + alias + ".";
      boolean negate = Boolean.parseBoolean(settings.getProperty(prefix + "negate"));
      try (Transformation<SourceRecord> transformation = plugin(prefix);
          Predicate<SourceRecord> predicate =
              plugin("predicates." + settings.getProperty(prefix + "predicate") + ".")) {
        record = predicate.test(record) == negate ? record : transformation.apply(record);
      }
    }
    return record;
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private <T extends Configurable> T plugin(String prefix) throws Exception {
    Map<String, String> own = settingsUnder(prefix);
    T plugin = (T) Class.forName(own.get("type")).getConstructor().newInstance();
    plugin.configure(own);
    return plugin;
  }

  private Map<String, String> settingsUnder(String prefix) {
    Map<String, String> own = new HashMap<>();
    for (String key : settings.stringPropertyNames()) {
      if (key.startsWith(prefix)) {
        own.put(key.substring(prefix.length()), settings.getProperty(key));
      }
    }
    return own;
  }

  private static String header(SourceRecord record, String name) {
    Header header = record.headers().lastWithName(name);
    return header == null ? "" : " " + header.value();
  }
}
