package io.iotdbwal.model.resync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.iotdbwal.connect.offset.Partitions;
import io.iotdbwal.testing.FaultyDisk;
import io.iotdbwal.testing.FaultyDisk.Call;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The resync state in the slot, which later releases must open, and trouble with it. */
class StoredStateTest extends ResyncScenario {
  private static final Path FOLDER = ResyncRig.SLOT.resolve("resync/plant-1");
  private static final ObjectMapper JSON = new ObjectMapper();

  /** A request that has cleared its range, and has sent the rows before one key. */
  private static final String STATE =
      """
      {"version": 1, "history": "SETTLED", "inventoried": true, "damagedThrough": -1, "tables": ["t0"],
       "snapshotStart": {"at": 3, "index": 4, "again": false},
       "jobs": [{"id": "j", "reason": "REQUEST", "planned": true, "awaits": null,
         "scope": {"ranges": [{"from": 1, "to": 9}], "tables": ["t0"], "onlyThoseTables": false,
           "deletes": [{"table": "t0", "from": 1, "to": 1, "lastTag": null, "columns": ["a"],
             "match": [{"tag": 1, "test": "EQUAL", "value": "u0"}]}]},
         "purpose": {"causes": ["REQUEST"], "gaps": ["g1"], "clears": true, "closes": ["u1"]},
         "progress": {"ahead": {"from": -9223372036854775808, "to": 0}, "current": {"from": 1, "to": 9},
           "from": {"device": {"table": true, "target": "t0", "tags": ["u0"]}, "time": 7},
           "rows": 6, "clear": "WHOLE_RANGE"}}],
       "unrepaired": [{"id": "u2", "gaps": ["g2"], "rowsSent": true, "unlogged": 4, "needs": "NONE",
         "scope": {"ranges": [], "tables": [], "onlyThoseTables": false, "deletes": []}}],
       "outbox": [{"id": "n", "type": "SKIPPED", "reason": "LOAD", "causes": ["LOAD"], "range": null,
         "rows": 0, "clear": "NONE", "repairedGaps": [], "partlyRepairedGaps": [], "message": "kept",
         "sentAt": 5}],
       "published": {"7": {"range": {"from": 1, "to": 2}, "tables": ["t0"]}},
       "loggedDeletes": {"recent": [1], "earlier": [2]}}
      """;

  private static final String CHUNKS =
      """
      {"version": 1, "chunks": [{"epoch": 1, "job": "j",
        "progress": {"ahead": {"from": -9223372036854775808, "to": 0}, "current": {"from": 1, "to": 9},
          "from": {"device": {"table": true, "target": "t0", "tags": ["u0"]}, "time": 8},
          "rows": 7, "clear": "WHOLE_RANGE"}}]}
      """;

  private StoredFile file;

  @BeforeEach
  void snapshot() {
    table();
    file = flushed(0, 1, 9);
    db.delete(db.deleteOf(0, "b", 1, 1));
    rig.start().settle();
  }

  @Test
  void version1OfTheBootIndexIsRead() {
    rig.stop();
    flushed(0, 11, 19);
    db.restart(true);
    // A look has failed since that start, so nothing proves that it was clean.
    store(
        "boot.json",
        """
        {"version": 1, "bootAt": 0, "index": -1, "missedAt": %s}
        """
            .formatted(rig.task.time.wallMillis()));
    write(0, 21, 21);

    rig.start().settle();

    assertThat(last("COMPLETED").get("causes").toString()).contains("crash");
    assertThat(rig.task.warnings()).noneMatch(line -> line.contains("damaged"));
  }

  @Test
  void version1OfTheStateIsResumed() {
    rig.stop();
    store("state.json", STATE);
    store("chunks.json", CHUNKS);

    rig.start().settle();

    assertThat(rig.records("request")).map(row -> row.get("time").asLong()).containsExactly(8L, 9L);
    assertThat(last("COMPLETED").get("rows").asLong()).isEqualTo(9);
    assertThat(rig.gapsIn("repaired_gaps")).containsExactly("g1");
    assertThat(last("SKIPPED").get("message").asText()).isEqualTo("kept");
    assertThat(rig.gauge("UnloggedChanges")).isEqualTo(4);
    assertThat(rig.task.warnings()).isEmpty();
  }

  @Test
  void theInventoryHasVersion1() throws IOException {
    String expected =
        """
        {"version": 1, "position": {"epoch": 2, "file": 1, "entry": 2, "row": 0, "column": 0},
         "inventory": {"boot": {"at": %s, "count": 1}, "files": {"%s": {
           "span": {"from": 1, "to": 9}, "tables": ["t0"], "marks": [], "searchIndex": 9,
           "replicated": false, "sealedAt": %s, "deletions": {"bytes": 28, "count": 1,
             "last": 1513701545736747745}}}}}
        """
            .formatted(
                modified(Database.NODE.resolve("system/pipe/reboot_times.txt")),
                file.name,
                modified(file.beside(".resource")));

    assertThat(JSON.readTree(db.files.read(FOLDER.resolve("inventory.json"))))
        .isEqualTo(JSON.readTree(expected));
  }

  @Test
  void version1OfARequestIsTaken() {
    String request =
        "{\"id\": \"r\", \"region\": \"plant-1\", \"range\": {\"from\": 2, \"to\": 3}, \"clear\": false}";
    store("../../r.request", request);

    assertThat(rig.settle().records("request")).hasSize(2);
    assertThat(last("COMPLETED").get("id").asText()).isEqualTo("r");
    assertThat(db.files.disk().stat(ResyncRig.SLOT.resolve("r.request"))).isNull();
  }

  @Test
  void aLaterVersionIsRefused() {
    rig.stop();
    store("state.json", "{\"version\": 2, \"other\": true}");

    assertThatThrownBy(rig::start)
        .hasMessageContaining("state.json")
        .hasMessageContaining("format version 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "{\"version\": 1}", "{\"version\": 1, \"jobs\": [", "[]"})
  void aDamagedStateMayHaveHeldAGapAndSoGivesARepair(String content) {
    rig.stop();
    store("state.json", content);
    flushed(1, 1, 1);

    rig.start().settle();

    assertThat(rig.task.warnings())
        .anyMatch(line -> line.contains("state.json") && line.contains("damaged"));
    assertThat(notified()).endsWith("COMPLETED repair [gap]");
  }

  @Test
  void aDamagedStateMayHaveHeldASnapshotAndSoEverythingIsSent() {
    rig.stop();
    store("state.json", "{");

    assertThat(rig.start().settle().records("repair")).hasSize(9);
  }

  @ParameterizedTest
  @ValueSource(strings = {"when_needed", "no_data"})
  void aLostInventoryHidesNoLoad(String mode) {
    rig.stop();
    load(1, 500, 5);
    db.files.delete(FOLDER.resolve("inventory.json"));

    rig.set("snapshot.mode", mode).start().settle();

    assertThat(rig.copy().lines().contains("t0[u1]@500 a=5")).isEqualTo(mode.equals("when_needed"));
    assertThat(rig.gauge("UnloggedChanges")).isEqualTo(mode.equals("when_needed") ? 0 : 1);
  }

  @Test
  void aRunOfTableDeletesDoesNotWaitForTheDiskAndGivesNoAlarmAfterAKill() {
    AtomicInteger writes = new AtomicInteger();
    rig.task.disk.before(Call.WRITE_DURABLY, FaultyDisk.ANY, writes::incrementAndGet);
    for (int i = 0; i < 20; i++) {
      db.delete(db.deleteOf(0, "b", 2, 2 + i));
      rig.poll();
    }
    assertThat(writes).hasValue(0);

    rig.task.commit();
    rig.kill().start().settle();

    assertThat(rig.records("repair")).isEmpty();
  }

  @Test
  void aGapThatAFullDiskKeptFromBeingStoredIsRepairedAfterACrash() {
    lose(() -> write(1, 4, 6));
    rig.task.disk.fail(
        Call.WRITE_DURABLY, FaultyDisk.ANY, new IOException("No space left on device"));
    write(2, 1, 1);
    rig.settle();
    assertThat(rig.gapIds()).isNotEmpty();
    assertThat(rig.copy().lines()).as("live changes go on").contains("t1[u2]@1");

    rig.kill().start().settle();

    assertExactCopy();
  }

  @Test
  void anOffsetResetTakesTheSnapshotAgainInALaterEpoch() {
    rig.stop();
    rig.task.offsets.put(Partitions.NODE, null);
    rig.task.offsets.put(Map.of("wal", "c/1/plant-1"), null);

    rig.start().settle();

    assertThat(rig.records("initial"))
        .hasSize(18)
        .map(row -> row.at("/source/epoch").asLong())
        .containsOnly(1L, 3L);
  }

  private void store(String name, String content) {
    db.files.write(FOLDER.resolve(name).normalize(), content.getBytes(StandardCharsets.UTF_8));
  }

  private long modified(Path path) {
    return db.files.disk().stat(path).modifiedNanos() / 1_000_000;
  }
}
