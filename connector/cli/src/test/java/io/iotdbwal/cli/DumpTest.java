package io.iotdbwal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class DumpTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String CASE = "iotdb-2.0.10/fragments";

  @TempDir Path temp;

  @ParameterizedTest
  @MethodSource("io.iotdbwal.testing.Corpus#cases")
  void printsExactlyTheExpectedChanges(String name) throws IOException {
    Run run = Run.of("dump", Corpus.dataNode(name));

    assertThat(run.err()).isEmpty();
    assertThat(run.status()).isZero();
    List<JsonNode> expected = new ArrayList<>();
    for (String line : Files.readAllLines(Corpus.ROOT.resolve(name + "/expected.jsonl"))) {
      expected.add(asPrinted((ObjectNode) JSON.readTree(line)));
    }
    Map<String, List<JsonNode>> byKey = new HashMap<>();
    for (String text : run.out().lines().toList()) {
      JsonNode line = JSON.readTree(text);
      assertThat(line.fieldNames()).toIterable().startsWith("topic", "key", "value");
      assertThat(line.get("topic").asText())
          .startsWith("iotdb." + line.at("/value/database").asText());
      assertThat(line.get("key").asText()).endsWith("/" + line.at("/value/source/region").asText());
      byKey
          .computeIfAbsent(line.get("key").asText(), key -> new ArrayList<>())
          .add(comparable((ObjectNode) line.get("value")));
    }
    assertThat(byKey.values().stream().flatMap(List::stream))
        .containsExactlyInAnyOrderElementsOf(expected);
    byKey.values().forEach(region -> assertThat(expected).containsSubsequence(region));
  }

  @Test
  void aFlatKeyIsPrintedAsAnObject() throws IOException {
    Run run = Run.of("dump", nodeWith(Entries.row(1, 7)), "--set", "record.format=flat");

    assertThat(run.status()).as(run.err()).isZero();
    assertThat(JSON.readTree(run.out()).get("key"))
        .hasToString("{\"device\":\"root.sg.d1\",\"time\":7}");
  }

  @Test
  void gapIsPrintedAndGivesStatus3AndNothingIsWritten() throws IOException {
    Path node = Corpus.copy(CASE, temp);
    Files.delete(node.resolve("wal/kiln43-3/_5-10-1.wal"));
    List<String> before = Run.tree(temp);

    Run run = Run.of("dump", node);

    assertThat(run.status()).isEqualTo(3);
    assertThat(run.out().lines().filter(line -> line.startsWith("{\"topic\":\"iotdb-")))
        .singleElement()
        .asString()
        .contains("\"iotdb-gaps\"", "\"cause\":\"missing\"", "\"version\":5");
    assertThat(Run.tree(temp)).isEqualTo(before);
  }

  @Test
  void theTasksOwnJsonIsPrintedAsJson() throws IOException {
    Path node = Corpus.copy(CASE, temp);

    Run run = Run.of("dump", node, "--set", "record.encoding=json");

    assertThat(run.out()).isNotEmpty();
    assertThat(run).isEqualTo(Run.of("dump", node));
  }

  @Test
  void argumentsWinOverTheShippedFile() throws IOException {
    Path config = Path.of(System.getProperty("iotdbwal.root"), "config/connector.json");
    Path node = Files.move(Corpus.copy(CASE, temp), temp.resolve("ends in a space "));

    Run run =
        Run.of(
            "dump",
            "--config",
            config,
            "--set",
            "topic.prefix=mine",
            "--set=snapshot.mode=no_data",
            node);

    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.out().lines()).isNotEmpty().allMatch(it -> it.startsWith("{\"topic\":\"mine."));
  }

  @Test
  void recordsAreMeasuredAsPrintedUnlessAFileDescribesTheConnector() throws IOException {
    Path node = nodeWith(Entries.blobRow(1, 1, new byte[2700]));
    Path config = Files.writeString(temp.resolve("plant.properties"), "name=plant");

    Run printed = Run.of("dump", "--set", "record.max.bytes=4096", node);
    Run configured = Run.of("dump", "--config", config, "--set", "record.max.bytes=4096", node);

    assertThat(printed.status()).isZero();
    assertThat(printed.out()).contains("\"image\":\"AAAA");
    assertThat(configured.status()).isEqualTo(3);
    assertThat(configured.out()).contains("oversized_record");
  }

  @Test
  void anEntryTooLargeForTheHeapGivesStatus2AndTheRemedy() throws Exception {
    Path node = nodeWith(Entries.blobRow(1, 1, new byte[40 << 20]));
    Path java = Path.of(System.getProperty("java.home"), "bin/java");
    String classPath = System.getProperty("java.class.path");

    Process dump =
        new ProcessBuilder(
                Run.strings(java, "-Xmx32m", "-cp", classPath, Main.class.getName(), "dump", node))
            .start();

    String err = new String(dump.getErrorStream().readAllBytes(), UTF_8);
    String out = new String(dump.getInputStream().readAllBytes(), UTF_8);
    new Run(dump.waitFor(), out, err)
        .assertRefused("_0-0-1.wal", "an entry of 41943107 bytes", "-Xmx", "wal.entry.max.bytes");
  }

  @Test
  void wrongFoldersAreRefused() {
    Run.of("dump", temp.resolve("none")).assertRefused("none\" does not exist");
    Run.of("dump", Corpus.dataNode(CASE).resolve("wal")).assertRefused("Did you mean");
  }

  @Test
  void unsupportedRegionGivesStatus2AfterTheOthers() throws IOException {
    Path node = Corpus.copy(CASE, temp);
    Files.writeString(node.resolve("wal/kiln43-3/_0-0-1.wal"), "V9-WAL and more");

    Run run = Run.of("dump", node);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("V9-WAL", "_0-0-1.wal").hasLineCount(1);
    assertThat(run.out()).contains("root.mast24").doesNotContain("kiln43");
  }

  @Test
  void closedPipeIsQuietButFullDiskIsNot() {
    assertThat(dumpInto(OutputKind.PIPE, new IOException("Relais brisé")))
        .isEqualTo(new Run(0, "", ""));
    dumpInto(OutputKind.OTHER, new IOException("No space left on device"))
        .assertRefused("Cannot write the output: No space left");
  }

  @ParameterizedTest
  @MethodSource("io.iotdbwal.testing.Corpus#cases")
  void aFullDiskEndsTheDumpWhereverItIsMet(String name) {
    dumpInto(name, OutputKind.OTHER, failing(new IOException("No space left on device")))
        .assertRefused("Cannot write the output: No space left");
  }

  @Test
  void anUnexpectedExceptionPrintsItsTrace() {
    OutputStream faulty =
        new OutputStream() {
          @Override
          public void write(int value) {
            throw new IllegalStateException("a bug");
          }
        };

    Run run = dumpInto(CASE, OutputKind.OTHER, faulty);

    assertThat(run.err())
        .startsWith("iotdb-wal: Unexpected failure")
        .contains("IllegalStateException: a bug", "\tat io.iotdbwal.cli.Dump.call");
    assertThat(run.status()).isEqualTo(2);
  }

  @Test
  void headersAreShown() throws IOException {
    SourceRecord record = new SourceRecord(null, null, "t", Schema.STRING_SCHEMA, "v");
    record.headers().addString("a\"", "x").addInt("b", 2);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (RecordLines lines = new RecordLines(out)) {
      lines.write(record);
    }
    assertThat(out.toString(UTF_8))
        .isEqualTo(
            """
            {"topic":"t","key":null,"value":"v","headers":{"a\\"":"x","b":2}}
            """);
  }

  private Path nodeWith(byte[] entry) throws IOException {
    Path node = RegionFolder.emptyDataNode(temp);
    byte[] file = new WalWriter().segments(1 << 20, true, entry, Entries.separator()).live();
    RegionFolder.of(node, "root.sg-1").add(0, 0, file);
    return node;
  }

  private static Run dumpInto(OutputKind kind, IOException failure) {
    return dumpInto(CASE, kind, failing(failure));
  }

  private static OutputStream failing(IOException failure) {
    return new OutputStream() {
      @Override
      public void write(int value) throws IOException {
        throw failure;
      }
    };
  }

  private static Run dumpInto(String name, OutputKind kind, OutputStream out) {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    String[] args = Run.strings("dump", Corpus.dataNode(name));
    int status = Main.run(Terminal.of(out, err, kind, OutputKind.OTHER), args);
    return new Run(status, "", err.toString(UTF_8));
  }

  /** The corpus has a table delete's condition as SQL, so only the plugin's test compares those. */
  private static JsonNode asPrinted(ObjectNode line) throws IOException {
    line.remove(List.of("model", "where"));
    for (Map.Entry<String, JsonNode> cell : line.path("values").properties()) {
      String text = cell.getValue().get(1).asText();
      cell.setValue(
          switch (cell.getValue().get(0).asText()) {
            case "TEXT", "STRING" -> JSON.valueToTree(text);
            case "BLOB" ->
                JSON.valueToTree(Base64.getEncoder().encodeToString(HexFormat.of().parseHex(text)));
            case "DATE" -> JSON.readTree(Long.toString(LocalDate.parse(text).toEpochDay()));
            default ->
                text.matches("NaN|-?Infinity") ? JSON.valueToTree(text) : JSON.readTree(text);
          });
    }
    return line;
  }

  private static JsonNode comparable(ObjectNode value) throws IOException {
    value.remove("source");
    JsonNode delete = value.remove("delete");
    if (delete != null) {
      JsonNode first = delete.get(0);
      value.put("from", first.path("from").asLong(Long.MIN_VALUE));
      value.put("to", first.path("to").asLong(Long.MAX_VALUE));
      value.set("paths", first.get("paths"));
    }
    value.forEach(DumpTest::dropNulls);
    dropNulls(value);
    return JSON.readTree(value.toString());
  }

  private static void dropNulls(JsonNode node) {
    if (node.isObject()) {
      node.properties().removeIf(field -> field.getValue().isNull());
    }
  }

  @ParameterizedTest
  @CsvSource({"half-written, 0", "unreadable, 3"})
  void onlyAHalfWrittenTailOfTheLiveFileGivesStatus0(String tail, int status) throws IOException {
    Path node = RegionFolder.emptyDataNode(temp);
    byte[] last = Entries.row(3, 3);
    if (tail.equals("unreadable")) {
      last[0] = 0x55;
    }
    RegionFolder region = RegionFolder.of(node, "root.sg-1");
    region.add(0, 0, new WalWriter().requests(1, 2).segment(last).live());
    region.cut(0, tail.equals("unreadable") ? 0 : 5);

    Run run = Run.of("dump", node);

    assertThat(run.status()).isEqualTo(status);
    assertThat(run.out().lines().map(line -> line.split("\"")[3]).filter("iotdb.root.sg"::equals))
        .hasSize(2);
    assertThat(run.out().contains("\"cause\":\"corrupt\"")).isEqualTo(status == 3);
  }
}
