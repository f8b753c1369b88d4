package io.iotdbwal.connect.record;

import static io.iotdbwal.connect.record.Published.json;
import static io.iotdbwal.connect.record.Published.node;
import static io.iotdbwal.connect.record.Published.parse;
import static io.iotdbwal.connect.record.Published.rows;
import static io.iotdbwal.testing.Entries.DEVICE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.change.DataType;
import io.iotdbwal.testing.Corpus;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** TEXT and STRING cells that are not UTF-8. The corpus's statements.sql has their bytes. */
class InvalidTextTest {
  private static final Path NODE = Corpus.dataNode("iotdb-2.0.1-beta/text-bytes");
  private static final String BASE64 = "invalid.text.handling.mode=base64";

  @TempDir Path temp;

  @ParameterizedTest
  @ValueSource(strings = {"row", "point", "tablet"})
  void byDefaultBadBytesAreReplacedAndAHeaderNamesTheirCells(String format) throws Exception {
    List<SourceRecord> records = Published.of(NODE, "record.format=" + format);

    assertThat(cells(records, "/values/frame")).containsExactly("????", "????", "?", "ok", "?");
    assertThat(cells(records, "/values/label")).containsExactly("é", "A?");
    assertThat(notes(records))
        .containsExactlyInAnyOrder(
            "1 frame replaced",
            "2 frame replaced",
            "2 label replaced",
            "5 id replaced",
            "5 maker replaced",
            "5 frame replaced");
  }

  /** Row 3 holds a real U+FFFD, which is UTF-8. */
  @ParameterizedTest
  @ValueSource(strings = {"row", "point", "tablet"})
  void base64KeepsTheBytesOfAllButTags(String format) throws Exception {
    List<SourceRecord> records = Published.of(NODE, "record.format=" + format, BASE64);

    assertThat(cells(records, "/values/frame"))
        .containsExactly("/9j/4A==", "/tn+4Q==", "?", "ok", "gA==");
    assertThat(cells(records, "/values/label")).containsExactly("é", "QcM=");
    assertThat(cells(records, "/attributes/maker")).containsExactly("m", "/kI=");
    assertThat(cells(records, "/tags/id")).containsExactly("A", "?A");
    assertThat(notes(records))
        .containsExactlyInAnyOrder(
            "1 frame base64",
            "2 frame base64",
            "2 label base64",
            "5 id replaced",
            "5 maker base64",
            "5 frame base64");
  }

  @ParameterizedTest
  @CsvSource({"replace, 1", "replace, 300", "base64, 1", "base64, 300"})
  void aTabletWithBothHeadersIsSplitInTime(String mode, int length) throws Exception {
    byte[] bytes = new byte[length];
    bytes[0] = -1;
    TabletEntry entry =
        new TabletEntry(DEVICE)
            .field("a\"", DataType.TEXT, Stream.generate(() -> bytes).limit(200).toArray())
            .field("b", DataType.DOUBLE, Stream.generate(() -> Double.NaN).limit(200).toArray());

    List<SourceRecord> records =
        Published.of(
            node(temp, "root.sg", entry.bytes(1)),
            "record.format=tablet",
            "record.max.bytes=6000",
            "invalid.text.handling.mode=" + mode);

    assertThat(rows(records)).hasSize(200);
    assertThat(notes(records)).hasSize(200);
    assertThat(records)
        .hasSizeGreaterThan(1)
        .allMatch(record -> record.headers().size() == 2 && SizeTest.produced(record) <= 6000);
  }

  /** In the order of time, with a question mark for each U+FFFD. */
  private static List<String> cells(List<SourceRecord> records, String pointer) {
    return rows(records).stream()
        .sorted((one, other) -> one.get("time").asInt() - other.get("time").asInt())
        .filter(row -> row.at(pointer).isTextual())
        .map(row -> row.at(pointer).asText().replace((char) 0xFFFD, '?'))
        .toList();
  }

  /** Time, column and note. Each point of a row repeats the notes on its tags. */
  private static List<String> notes(List<SourceRecord> records) {
    List<String> notes = new ArrayList<>();
    for (SourceRecord record : records) {
      Header header = record.headers().lastWithName("iotdbwal.invalid_text");
      JsonNode times = json(record).get("time");
      for (JsonNode note : parse(header == null ? "[]" : (String) header.value())) {
        JsonNode time = times.isArray() ? times.get(note.get("row").asInt()) : times;
        notes.add(time + " " + note.get("column").asText() + " " + note.get("value").asText());
      }
    }
    return notes.stream().distinct().toList();
  }
}
