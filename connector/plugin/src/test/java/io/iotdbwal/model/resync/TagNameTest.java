package io.iotdbwal.model.resync;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.connect.TaskRig;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When a delete's conditions have their tags' names. Device 2 is in another table than 0. */
class TagNameTest extends ResyncScenario {
  private static final TableDelete DROP = TableDelete.ofAllRows("t0", TimeRange.ALL);

  @BeforeEach
  void useTablesAndARelease() {
    table();
    db.logsEveryDelete = false;
    rig.set("snapshot.mode", "no_data");
  }

  @ParameterizedTest
  @ValueSource(strings = {"row", "point", "tablet"})
  void anInsertIntoTheSameMemtableProvesIt(String format) {
    write(0, 1, 2);
    delete();

    rig.set("record.format", format).start();

    assertThat(names()).containsExactly("unit");
  }

  @Test
  void soDoesAnInsertWhileTheDeletesMemtableWasOpen() {
    write(2, 1, 1);
    write(0, 5000, 5000);
    delete();

    rig.start();

    assertThat(names()).containsExactly("unit");
  }

  @Test
  void aLoggedDropEndsTheProofUntilTheNextInsert() {
    write(0, 1, 2);
    db.delete(DROP);
    delete();
    write(0, 3, 3);
    delete();

    rig.start();

    assertThat(names()).containsExactly(null, "unit");
  }

  @Test
  void aRepeatLacksItUntilTheNextInsert() {
    write(0, 1, 2);
    rig.start().settle();
    delete();
    write(0, 3, 3);
    delete();
    rig.task.deliver(TaskRig.Delivery.AT_LEAST_ONCE).drain();

    rig.kill().start();

    assertThat(names()).containsExactly("unit", "unit", null, "unit");
  }

  @Test
  void aGapEndsIt() {
    write(0, 1, 2);
    db.wal.roll();
    db.delete(DROP);
    db.wal.roll();
    db.wal.delete(1);
    delete();

    rig.start();

    assertThat(names()).containsExactly((String) null);
    assertThat(rig.gapIds()).hasSize(1);
  }

  @Test
  void afterAFlushTheFileProvesThatTheTableIsTheSame() {
    rig.start();
    flushed(0, 1, 2);
    rig.settle();

    deleteWithAnotherMemtable();

    assertThat(names()).containsExactly("unit");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anUnloggedDropEndsIt(boolean compacted) {
    rig.start();
    flushed(0, 1, 2);
    rig.settle();

    db.delete(DROP);
    if (compacted) {
      db.beginCompaction(0);
      db.finish();
    }
    deleteWithAnotherMemtable();

    assertThat(names()).containsExactly((String) null);
  }

  @Test
  void aFileWithTheNamesOfADroppedTableProvesNothing() throws IOException {
    rig.start();
    flushNaming(1, "dropped");
    rig.settle();

    deleteWithAnotherMemtable();

    assertThat(names()).containsExactly((String) null);
  }

  @Test
  void aFileAloneProvesNothingButWithTheCatalogItDoes() {
    flushed(0, 1, 2);
    Feed feed = new Feed(rig);
    rig.start().settle();
    deleteWithAnotherMemtable();
    rig.settle();

    feed.table("t0", null, "other").read();
    delete();
    rig.settle();
    feed.table("t0", null, "unit", "added").read();
    delete();

    assertThat(names()).containsExactly(null, null, "unit");
  }

  @Test
  void aReadingFromBeforeTheFlushProvesNothing() throws IOException {
    new Feed(rig).table("t0", null, "dropped").read();
    flushNaming(1, "dropped");
    rig.start().settle();

    deleteWithAnotherMemtable();

    assertThat(names()).containsExactly((String) null);
  }

  @Test
  void aFileWithLaterRowsProvesNothingOfAnEarlierDelete() {
    Feed feed = new Feed(rig);
    rig.start().settle();
    db.async = true;
    deleteWithAnotherMemtable();
    write(0, 1, 2);
    db.beginFlush();
    db.finish();
    rig.run(3000);
    feed.read();

    db.wal.sync();

    assertThat(names()).containsExactly((String) null);
  }

  @Test
  void aReleaseThatLogsEveryDeleteNeedsNoFile() {
    db.logsEveryDelete = true;
    rig.start();
    delete();
    db.expire(flushed(0, 1, 2));
    delete();

    assertThat(names()).containsExactly(null, "unit");
  }

  @Test
  void anUnloggedDeleteThatARepairSendsHasIt() {
    rig.set("snapshot.mode", "when_needed").start();
    flushed(0, 1, 2);
    rig.settle();

    delete();

    assertThat(names()).containsExactly("unit");
    assertThat(rig.clears()).hasSize(1);
  }

  private void delete() {
    db.delete(db.deleteOf(0, null, 1, 1));
  }

  private void deleteWithAnotherMemtable() {
    write(2, 3, 3);
    delete();
  }

  private List<String> names() {
    return rig.settle().task.records().stream()
        .flatMap(record -> record.path("delete").valueStream())
        .flatMap(alternative -> alternative.get("match").valueStream())
        .map(condition -> condition.get("name"))
        .map(JsonNode::textValue)
        .toList();
  }
}
