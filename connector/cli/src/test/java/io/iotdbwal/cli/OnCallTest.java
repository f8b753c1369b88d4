package io.iotdbwal.cli;

import static io.iotdbwal.cli.OwnedNode.TABLE;
import static io.iotdbwal.cli.OwnedNode.TREE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.RegionFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands {@code status}, {@code limit}, {@code ack} and {@code retire}, with no Kafka. */
class OnCallTest {
  @TempDir Path home;
  @AutoClose private PlantNode node;

  @BeforeEach
  void install() throws IOException {
    node = new PlantNode(home);
  }

  @Test
  void statusShowsPositionLagAndWhoIsLinking() throws Exception {
    node.startPin("slot.max.bytes", "5000000");
    node.startTask();
    await().until(() -> node.status().at("/regions/0/lag/files").asInt() == 10);
    assertThat(node.status().at("/regions/0/lag/bytes").asLong()).isPositive();

    node.publishUntil(OnCallTest::isCaughtUp);

    Run run = node.run("status");
    long pid = ProcessHandle.current().pid();
    assertThat(run.rows())
        .contains(
            "REGION ROLE POSITION UNREAD BEHIND GAPS RESYNC",
            TREE + " publisher epoch 0, file 10, entry 0 0 bytes 0 s 0 -",
            "Limit: 4.8 MiB",
            "Linking: worker (process %s), pin (process %s)".formatted(pid, pid))
        .anyMatch(row -> row.startsWith("WARN limit The processes have different values"));
    assertThat(run.status()).isZero();

    node.close();
    node.run("resync", "--region", TREE);
    assertThat(node.run("status").rows())
        .contains("Linking: nobody")
        .anyMatch(row -> row.startsWith(TREE) && row.endsWith("1 request waiting"))
        .anyMatch(row -> row.startsWith("FAIL linking Neither a worker nor pin"));
    node.startPin();
    assertThat(node.run("status").rows()).anyMatch(row -> row.startsWith("WARN worker"));
    assertThat(node.run("status", "--set=name=plnat").status()).isEqualTo(1);
  }

  @Test
  void aKeeperThatWasKilledStopsCounting() throws Exception {
    node.startPin();
    node.close();
    long now = System.currentTimeMillis();
    Files.createFile(node.slot.resolve("pin_1_77_" + (now - 16_000) + "_5_0"));
    Files.createFile(node.slot.resolve("worker_2_78_" + now + "_5_3"));

    Run run = node.run("status");

    assertThat(run.rows())
        .contains("Linking: worker (process 78)")
        .anyMatch(row -> row.startsWith("WARN pin"))
        .contains("FAIL links WAL files cannot be linked by worker (process 78)");
    assertThat(run.status()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({TREE + ",root.mast24.press25", TABLE + ",kiln43"})
  void statusNamesWhatWasEvictedAsTheServerWroteIt(String region, String database)
      throws Exception {
    node.startPin("slot.max.bytes", "1");
    node.flush(region);
    await().until(() -> node.status().at("/slot/evicted_files").asInt() == 10);

    List<JsonNode> rows = new ArrayList<>();
    for (String line :
        Files.readAllLines(Corpus.ROOT.resolve(PlantNode.CASE).resolve("expected.jsonl"))) {
      rows.add(new ObjectMapper().readTree(line));
    }
    rows.removeIf(row -> !row.get("database").asText().equals(database) || !row.has("time"));
    LongSummaryStatistics times =
        rows.stream().mapToLong(row -> row.get("time").asLong()).summaryStatistics();
    JsonNode contents = node.status().at("/evicted/0/contents");
    assertThat(contents.get("devices"))
        .map(JsonNode::asText)
        .hasSameElementsAs(rows.stream().map(OnCallTest::device).toList());
    assertThat(List.of("rows", "rows_from", "rows_to"))
        .map(field -> contents.get(field).asLong())
        .containsExactly(times.getCount(), times.getMin(), times.getMax());
    assertThat(contents.get("deletes_to").asLong()).isEqualTo(1751502077985L);
    Run run = node.run("status");
    assertThat(run.rows())
        .contains("Evicted: 10 files", "FAIL evictions The slot has evicted 10 files")
        .anyMatch(
            row -> row.startsWith("rows " + rows.size() + ", for times from " + times.getMin()));
    assertThat(run.status()).isEqualTo(1);
  }

  @Test
  void aNewLimitWinsOverThatOfARunningKeeperUntilItIsReset() throws Exception {
    node.startPin("slot.max.bytes", "1");

    assertThat(node.run("limit", "1MiB").out())
        .contains("is 1.0 MiB, in place of the 1 bytes of slot.max.bytes");
    node.flush(TREE);
    node.flush(TABLE);
    long held = node.status().at("/slot/bytes").asLong();
    node.run("limit", "2KiB").assertRefused("would evict files", "--force");
    assertThat(node.run("limit", "--force", Long.toString(held - 1)).status()).isZero();
    await().until(() -> node.status().at("/slot/files").asInt() == 19);
    assertThat(node.run("status").out()).contains("set by iotdb-wal limit");

    node.run("limit", "--reset").assertRefused("a limit of 1 bytes would evict files");
    assertThat(node.run("limit", "--reset", "--force").out())
        .contains("is 1 bytes, from slot.max.bytes");
    await().until(() -> node.status().at("/slot/files").asInt() == 0);
  }

  @Test
  void limitSaysWhenTheDiskIsTheNearerBound() throws Exception {
    node.startPin();

    assertThat(node.run("limit", "500kB").err()).contains("lowered the limit from 10.0 GiB");
    assertThat(node.run("limit", "1MB").err()).isEmpty();
    assertThat(node.run("doctor").out())
        .contains("slot.max.bytes has no effect", "slot of 976.6 KiB");
    assertThat(node.run("limit", "7EiB").err()).contains("a higher limit gives no more room");
    node.run("limit", "1GB", "--reset").assertRefused("either");
  }

  @ParameterizedTest
  @CsvSource({
    "20GiB,21474836480", "20 gib,21474836480", "20G,21474836480", "20Gi,21474836480",
    "20GB,20000000000", "1.5kB,1500", "4096,4096", "4096 bytes,4096"
  })
  void sizesAreReadAsPeopleTypeThem(String typed, long bytes) {
    assertThat(Sizes.parse(typed)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "20", "0", "-1GB", "1,5GB", "8EiB", "20 gigs", "1e9"})
  void otherSizesAreRefused(String typed) {
    assertThatThrownBy(() -> Sizes.parse(typed))
        .isInstanceOf(SetupException.class)
        .hasMessageContaining("as in 20GiB");
  }

  @Test
  void ackClosesTheGapsThatItNamesAndNoOthers() throws Exception {
    openAGapInEachRegion();
    String id = node.status().at("/open_gaps/0/id").asText();
    Run open = node.run("status");
    assertThat(open.rows())
        .containsSequence(
            "Open gap " + id, "region " + TREE, "state not repaired", "cause missing, in 1 file")
        .anyMatch(
            row ->
                row.matches(".*run iotdb-wal resync --config \"/.*\" --region \"" + TREE + ".*"));
    assertThat(open.status()).isEqualTo(1);

    node.run("ack").assertRefused("--all");
    node.run("ack", "--all", id).assertRefused("--all");
    node.run("ack", id, id + "1").assertRefused("No open gap has the id", "Nothing was");
    node.run("ack", "--region", "kiln43-4").assertRefused(TABLE);
    assertThat(node.status().get("open_gaps")).hasSize(2);

    assertThat(node.run("ack", id).rows())
        .containsExactly("Acknowledged " + id + " (missing, not repaired).");
    assertThat(node.run("ack", "--region", TREE).rows()).containsExactly("No gap is open there.");
    assertThat(node.status().get("open_gaps").findValuesAsText("region")).containsExactly(TABLE);
    assertThat(node.run("ack", "--database", "kiln43").out()).contains(TABLE);
    node.startPin();
    assertThat(node.run("status").status()).isZero();
  }

  @Test
  void eachKindOfGapGetsItsOwnRemedy() throws Exception {
    node.startPin();
    String gap =
        """
        {"key": "%s", "id": "%<s", "count": 1, "partlyRepaired": %s, "causes": ["%s"], "detail": "",
         "detectedAt": 1, "skippedFiles": 1, "written": {"from": 1, "to": 1}, "contents": null}""";
    Files.writeString(
        Files.createDirectories(node.slot.resolve("gaps")).resolve(TREE + ".json"),
        "{\"version\": 1, \"counted\": 2, \"lastGapAt\": 1, \"gaps\": [%s, %s]}"
            .formatted(
                gap.formatted("a", true, "missing"),
                gap.formatted("b", false, "oversized_record")));

    assertThat(node.status().get("findings"))
        .filteredOn(each -> each.get("check").asText().equals("gaps"))
        .map(each -> each.get("level").asText() + " " + each.get("remedy").asText())
        .satisfiesExactly(
            partly -> assertThat(partly).matches("warn .* --clear, .* ack .* \"a\""),
            oversized -> assertThat(oversized).matches("fail Follow its cause .* ack .* \"b\""));
  }

  @Test
  void retireRemovesOnlyAnUnusedSlotAndExplainsTheOffsets() throws Exception {
    node.startPin();
    node.flush(TREE);

    Run inUse = node.run("retire", "--force");
    assertThat(inUse.out()).contains("DELETE http://127.0.0.1:8083/connectors/plant/offsets");
    assertThat(inUse.err()).contains("in use by pin (process");
    assertThat(inUse.status()).isEqualTo(2);

    node.close();
    assertThat(node.run("retire").err()).contains("may be unpublished", "--force");
    assertThat(node.status().at("/slot/files").asInt()).isEqualTo(10);

    assertThat(node.run("retire", "--force", "--set=slot.mode=off").status()).isZero();
    assertThat(node.slot).doesNotExist();
    assertThat(RegionFolder.of(node.dir, TABLE).files()).hasSize(11);
    for (String command : List.of("retire", "limit")) {
      node.run(command).assertRefused("has no slot at");
    }
  }

  @Test
  void retireKeepsOpenGapsAndWhatIsNotTheSlots() throws Exception {
    openAGapInEachRegion();
    assertThat(node.run("retire").err()).contains("holds open gaps");
    Path outside = Files.createDirectories(home.resolve("outside"));
    Files.createFile(outside.resolve("kept"));
    Files.createSymbolicLink(node.slot.resolve("evidence"), outside);
    Files.createFile(node.slot.resolve("notes.tmp"));
    Files.createFile(node.slot.resolve("history/2025.csv"));
    node.run("ack", "--all");
    node.run("limit", "1GB");

    assertThat(node.run("retire").status()).isZero();

    assertThat(node.slot.toFile().list()).containsExactlyInAnyOrder("notes.tmp", "history");
    assertThat(node.slot.resolve("history").toFile().list()).containsExactly("2025.csv");
    assertThat(outside.resolve("kept")).exists();
  }

  private void openAGapInEachRegion() throws IOException {
    RegionFolder.of(node.dir, TREE).delete(5);
    RegionFolder.of(node.dir, TABLE).delete(5);
    node.startTask();
    node.publishUntil(status -> isCaughtUp(status) && status.get("open_gaps").size() == 2);
    node.close();
  }

  private static boolean isCaughtUp(JsonNode status) {
    return status
        .get("regions")
        .valueStream()
        .allMatch(
            region ->
                region.at("/position/file").asInt() == 10
                    && region.at("/lag/seconds").asInt() + region.at("/lag/bytes").asInt() == 0);
  }

  private static String device(JsonNode row) {
    StringBuilder name =
        new StringBuilder(row.path(row.has("table") ? "table" : "device").asText());
    row.path("tags")
        .propertyStream()
        .filter(tag -> !tag.getValue().isNull())
        .sorted(Map.Entry.comparingByKey())
        .forEach(
            tag ->
                name.append(',').append(tag.getKey()).append('=').append(tag.getValue().asText()));
    return name.toString();
  }
}
