package io.iotdbwal.connect.record;

import static io.iotdbwal.connect.record.Published.json;
import static io.iotdbwal.connect.record.Published.node;
import static org.assertj.core.api.Assertions.assertThat;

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
import java.util.regex.Matcher;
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
import org.junit.jupiter.params.provider.ValueSource;

/** Kafka's own predicates can tell a delete from an insert. */
class TransformationTest {
  private static final Path PAGE = Path.of(System.getProperty("iotdbwal.root"), "docs/records.md");
  private static final Pattern EXAMPLE =
      Pattern.compile("```properties\n(predicates=.*?)```", Pattern.DOTALL);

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
  void theManualsExampleReachesInsertsAlone(@TempDir Path temp) throws Exception {
    Matcher example = EXAMPLE.matcher(Files.readString(PAGE));
    assertThat(example.find()).isTrue();
    settings.load(new StringReader(example.group(1)));
    List<SourceRecord> records = new ArrayList<>(Published.events(temp));
    records.addAll(Published.of(node(temp, "root.sg", Entries.treeDelete(1, "root.sg.**", 0, 5))));

    List<String> results = new ArrayList<>();
    for (SourceRecord record : records) {
      SourceRecord result = transform(record);
      assertThat(result.value()).isEqualTo(record.value());
      results.add(result.topic() + header(result, "device") + header(result, "iotdbwal.delete"));
    }

    assertThat(results)
        .containsOnly(
            "iotdb.root.sg root.sg.d1", "iotdb.root.sg true", "iotdb-gaps", "iotdb-heartbeat");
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
    Map<String, String> own = new HashMap<>();
    for (String key : settings.stringPropertyNames()) {
      if (key.startsWith(prefix)) {
        own.put(key.substring(prefix.length()), settings.getProperty(key));
      }
    }
    T plugin = (T) Class.forName(own.get("type")).getConstructor().newInstance();
    plugin.configure(own);
    return plugin;
  }

  private static String header(SourceRecord record, String name) {
    Header header = record.headers().lastWithName(name);
    return header == null ? "" : " " + header.value();
  }
}
