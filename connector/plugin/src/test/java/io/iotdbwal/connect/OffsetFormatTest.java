package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Offsets as stored data, and as operators write them. */
class OffsetFormatTest {
  private static final String REGION = "root.sg-1";
  private static final Map<String, String> PARTITION = Map.of("wal", "c/1/root.sg-1");

  /** Spelt out, so that a release that changes the format fails here until it migrates. */
  private static final String VERSION_1 =
      """
      {"v": 1, "epoch": 0, "file": 1, "entry": 0, "row": 2, "column": 0,
       "file_gap": 3, "file_gap_entries": 4, "wal_gap": 5, "unproven_files": 6,
       "generation": 0, "marks_of_file": 1, "file_start_index": 2, "file_fingerprint": 176711392,
       "file_published": 1, "last_index": 3, "request_open": true, "unindexed": false, "removed": 0}
      """;

  private static final String NODE_VERSION_1 =
      """
      {"v": 1, "datanode": "c/1", "region:root.sg-1": "0:0:0"}
      """;

  private Path node;

  @BeforeEach
  void writeLog(@TempDir Path dir) throws IOException {
    node = RegionFolder.emptyDataNode(dir);
    RegionFolder region = RegionFolder.of(node, REGION);
    region.add(0, 0, new WalWriter().requests(1, 2).sealed());
    region.add(1, 2, new WalWriter().segment(Entries.tablet(3, 10, 4), Entries.separator()).live());
  }

  @Test
  void version1ResumesInsideATabletWithItsCounters() throws IOException {
    try (TaskRig rig = new TaskRig(node)) {
      rig.offsets.put(PARTITION, parse(VERSION_1));
      rig.offsets.put(Map.of("wal", "node"), parse(NODE_VERSION_1));

      rig.start().drain();

      assertThat(rig.times()).containsExactly(12L, 13L);
      assertThat(rig.gaps()).isEmpty();
      assertThat(
              Stream.of("FileGap", "FileGapEntries", "WalGap", "UnprovenFiles")
                  .map(name -> rig.gauge(REGION, name)))
          .containsExactly(3L, 4L, 5L, 6L);
    }
  }

  @Test
  void version1IsWhatIsWritten() throws IOException {
    try (TaskRig rig = new TaskRig(node)) {
      rig.offsets.put(
          PARTITION,
          Map.of(
              "file",
              0,
              "entry",
              0,
              "file_gap",
              3,
              "file_gap_entries",
              4,
              "wal_gap",
              5,
              "unproven_files",
              6));
      rig.start().drain();

      ObjectMapper json = new ObjectMapper();
      List<JsonNode> written = new ArrayList<>();
      for (SourceRecord record : rig.sent()) {
        written.add(json.readTree(json.writeValueAsString(record.sourceOffset())));
      }
      assertThat(written).contains(json.readTree(VERSION_1), json.readTree(NODE_VERSION_1));
    }
  }

  @Test
  void aPositionAloneIsEnoughAndResetsTheCounters() {
    Map<String, ?> offset = Map.of("file", 0, "entry", 2.0);
    assertThat(new IoTDBWalSourceConnector().alterOffsets(Map.of(), Map.of(PARTITION, offset)))
        .isTrue();
    try (TaskRig rig = new TaskRig(node)) {
      rig.offsets.put(PARTITION, offset);

      rig.start().drain();

      assertThat(rig.times()).containsExactly(2L, 10L, 11L, 12L, 13L);
      assertThat(rig.gaps()).isEmpty();
      assertThat(rig.gauge(REGION, "FileGap")).isZero();
    }
  }

  @Test
  void aStoredOffsetWhoseFileWasEditedDropsTheOtherFilesMarks() throws IOException {
    Map<String, Object> edited = parse(VERSION_1);
    edited.putAll(Map.of("file", 0, "row", 0));
    try (TaskRig rig = new TaskRig(node)) {
      rig.offsets.put(PARTITION, edited);

      rig.start().drain();

      assertThat(rig.times()).containsExactly(1L, 2L, 10L, 11L, 12L, 13L);
      assertThat(rig.gaps()).isEmpty();
    }
  }

  @Test
  void resetsAreAccepted() {
    Map<Map<String, ?>, Map<String, ?>> resets = new HashMap<>();
    resets.put(PARTITION, null);
    resets.put(Map.of("wal", "node"), null);

    assertThat(new IoTDBWalSourceConnector().alterOffsets(Map.of(), resets)).isTrue();
    assertThat(new IoTDBWalSourceConnector().alterOffsets(Map.of(), Map.of())).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"file\": 1}|needs the field entry",
        "{\"file\": -1, \"entry\": 0}|file must be a whole number",
        "{\"file\": 1, \"entry\": 0.5}|entry must be a whole number",
        "{\"file\": \"1\", \"entry\": 0}|file must be a whole number",
        "{\"file\": 1, \"entry\": 0, \"row\": 4294967296}|row must be a whole number",
        "{\"file\": 1, \"entry\": 0, \"epoc\": 0}|Did you mean epoch?",
        "{\"v\": 2, \"file\": 1, \"entry\": 0}|format version 2"
      })
  void aBadOffsetIsRefusedWhenItIsSetAndWhenItIsFound(String text, String problem)
      throws IOException {
    Map<String, ?> offset = parse(text);

    assertThatThrownBy(
            () -> new IoTDBWalSourceConnector().alterOffsets(Map.of(), Map.of(PARTITION, offset)))
        .isInstanceOf(ConnectException.class)
        .hasMessageContaining(problem);
    try (TaskRig rig = new TaskRig(node)) {
      rig.offsets.put(PARTITION, offset);
      assertThatThrownBy(rig::start).hasMessageContainingAll(REGION, problem);
    }
  }

  @Test
  void aBadPartitionIsRefused() {
    Map<Map<String, ?>, Map<String, ?>> offsets =
        Map.of(Map.of("wal", REGION), Map.of("file", 0, "entry", 0));

    assertThatThrownBy(() -> new IoTDBWalSourceConnector().alterOffsets(Map.of(), offsets))
        .hasMessageContaining("<cluster_id>/<data_node_id>/<region folder>");
  }

  private static Map<String, Object> parse(String text) throws IOException {
    return new ObjectMapper().readValue(text, new TypeReference<>() {});
  }
}
