package io.iotdbwal.connect.record;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.client.apply.ChangeParser;
import io.iotdbwal.client.apply.Copy;
import io.iotdbwal.client.apply.Delete;
import io.iotdbwal.client.apply.Deletion;
import io.iotdbwal.client.apply.TagCondition;
import io.iotdbwal.client.apply.TagOrder;
import io.iotdbwal.testing.Corpus;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The deletes of releases that the end-to-end tests cannot run. */
class AppliedCorpusTest {
  private static final long START = 1_707_955_300_000L;

  @Test
  void eachConditionNamesTheTagThatItsStatementNamed() throws Exception {
    int conditions = 0;
    for (String name : Corpus.cases()) {
      List<String> stated = statedTerms(name);
      for (SourceRecord record : Published.of(Corpus.dataNode(name))) {
        if (new ChangeParser().parse(Published.bytes(Published.PLAIN, record))
            instanceof Delete delete) {
          for (Deletion deletion : delete.alternatives()) {
            // A delete by an attribute is logged as a list of devices.
            if (deletion.lastTag() == null) {
              List<String> terms =
                  deletion.conditions().stream().map(c -> delete.table() + "." + sql(c)).toList();
              assertThat(terms).as(name).isSubsetOf(stated);
              conditions += terms.size();
            }
          }
        }
      }
    }
    assertThat(conditions).isGreaterThan(50);
  }

  /** These have {@code not_null} and {@code last_tag}. */
  @ParameterizedTest
  @ValueSource(strings = {"row", "point", "tablet"})
  void theCopyHasWhatTheStatementsLeft(String format) throws Exception {
    Copy copy = Copy.forRegionKeys(TagOrder.UNKNOWN);
    ChangeParser parser = new ChangeParser();

    Published.of(Corpus.dataNode("iotdb-2.0.12/table-predicates"), "record.format=" + format)
        .forEach(record -> copy.apply(parser.parse(Published.bytes(Published.PLAIN, record))));

    Map<String, List<Long>> seconds = new TreeMap<>();
    copy.devices()
        .forEach(
            device ->
                seconds.put(
                    device.tags().toString(),
                    copy.rows(device).keySet().stream().map(t -> (t - START) / 1000).toList()));
    // Second 0 went where crane7 is not null, second 2 where duct8 is also d1, and seconds 4 and 6
    // by an attribute of the first two devices. The last device came after the deletes.
    assertThat(seconds)
        .isEqualTo(
            Map.of(
                "{crane7=c1, duct8=d1}", List.of(8L, 10L, 12L, 14L),
                "{crane7=c2, duct8=d1}", List.of(8L, 10L, 12L, 14L),
                "{crane7=c1}", List.of(2L, 4L, 6L, 8L, 10L, 12L, 14L),
                "{duct8=d2}", List.of(0L, 2L, 4L, 6L, 8L, 10L, 12L, 14L),
                "{}", List.of(0L, 2L, 4L, 6L, 8L, 10L, 12L, 14L),
                "{crane7=c1, duct8=d2}", List.of(0L)));
  }

  /** Each term of the case's table deletes, after its table. */
  private static List<String> statedTerms(String name) throws Exception {
    List<String> terms = new ArrayList<>();
    for (String text : Files.readAllLines(Corpus.ROOT.resolve(name).resolve("expected.jsonl"))) {
      JsonNode line = Published.JSON.readTree(text);
      for (String term : line.path("where").asText().toLowerCase(Locale.ROOT).split(" (and|or) ")) {
        terms.add(line.path("table").asText() + "." + term);
      }
    }
    return terms;
  }

  private static String sql(TagCondition condition) {
    return condition.name()
        + switch (condition.is()) {
          case EQUAL -> " = '" + condition.value() + "'";
          case NULL -> " is null";
          case NOT_NULL -> " is not null";
        };
  }
}
