package io.iotdbwal.client.apply;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

/** The manual's example of a copy is the code below, and works on the manual's records. */
class ManualExampleTest {
  private static final Path ROOT = Path.of(System.getProperty("iotdbwal.root"));

  private static Map<Long, Map<String, Object>> example(
      List<ConsumerRecord<String, byte[]>> records) {
    ChangeParser parser = new ChangeParser();
    Copy copy = Copy.forRegionKeys((database, table) -> List.of("line", "unit"));

    for (ConsumerRecord<String, byte[]> record : records) {
      copy.apply(parser.parse(record.value()));
    }

    Device pump = Device.ofTable("plant", "pump", Map.of("line", "a"));
    Map<Long, Map<String, Object>> rows = copy.rows(pump); // {1767225600000={rpm=900}}
    return rows;
  }

  @Test
  void theExampleIsCompiledHere() throws IOException {
    Path source =
        ROOT.resolve("connector/client/src/test/java")
            .resolve(getClass().getName().replace('.', '/') + ".java");

    assertThat(blocks("consuming.md", "java"))
        .filteredOn(block -> block.contains("ChangeParser"))
        .singleElement()
        .satisfies(
            block -> assertThat(Files.readString(source)).containsIgnoringWhitespaces(block));
  }

  @Test
  void theExampleGivesWhatItsCommentSays() throws IOException {
    List<ConsumerRecord<String, byte[]>> records = new ArrayList<>();
    for (String json : blocks("records.md", "json")) {
      // The parser does not read the flat format.
      if (!json.contains("__region")) {
        records.add(new ConsumerRecord<>("iotdb", 0, records.size(), null, json.getBytes(UTF_8)));
      }
    }

    assertThat(example(records)).hasToString("{1767225600000={rpm=900}}");
  }

  private static List<String> blocks(String page, String language) throws IOException {
    return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
        .matcher(Files.readString(ROOT.resolve("docs").resolve(page)))
        .results()
        .map(block -> block.group(1))
        .toList();
  }
}
