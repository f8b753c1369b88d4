package io.iotdbwal.model.resync;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TimeRange;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file whose schema was stored before its table gained the tag that its device has. */
class AddedTagTest extends ResyncScenario {
  @BeforeEach
  void useTables() {
    table();
  }

  @Test
  void theNameComesFromTheNewestFileThatHasIt() throws IOException {
    flushNaming(1);
    flushed(0, 2, 2);
    flushNaming(3);

    rig.start().settle();

    assertThat(rig.notifications("ABORTED")).isEmpty();
    assertExactCopy();
  }

  @Test
  void aFileOutsideTheRangeNamesItToo() throws IOException {
    flushNaming(1);
    flushed(0, 5000, 5000);
    rig.start().settle().request(new TimeRange(1, 1), true);

    assertThat(rig.settle().records("request")).hasSize(2);
    assertExactCopy();
  }

  @Test
  void withoutANameNothingIsClearedUntilAFlushBringsOne() throws IOException {
    flushNaming(1);
    rig.set("snapshot.mode", "no_data").start().settle().request(TimeRange.ALL, true);
    rig.run(60_000);

    assertThat(rig.clears()).isEmpty();
    assertThat(last("ABORTED").get("message").asText())
        .contains("it names 0 of these 1 tags", "Insert a row into table \"t0\"", "FLUSH");
    flushed(0, 2, 2);
    rig.settle();
    assertThat(last("COMPLETED").get("reason").asText()).isEqualTo("request");
    assertExactCopy();
  }

  @Test
  void aDroppedTableGivesNoName() throws IOException {
    flushNaming(1, "dropped");
    db.delete(new TableDelete("t0", Long.MIN_VALUE, Long.MAX_VALUE, List.of(), null, List.of()));
    flushNaming(2);

    rig.start().run(60_000);

    assertThat(rig.records("initial")).isEmpty();
    assertThat(last("ABORTED").get("message").asText()).contains("it names 0 of these 1 tags");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "dropped"})
  void theCatalogNamesTheTagsOfAFileFromBeforeItsReading(String own) throws IOException {
    flushNaming(1, own.isEmpty() ? new String[0] : new String[] {own});
    new Feed(rig);
    rig.task.time.advance(1);

    rig.start().settle();

    assertThat(rig.notifications("ABORTED")).isEmpty();
    assertExactCopy();
  }

  @Test
  void aReadingThatIsNoLaterThanTheFileNamesNothing() {
    Feed feed = new Feed(rig).table("t0", null, "dropped");
    feed.reachable = false;
    rig.start().run(1000);

    feed.read();
    flushed(0, 1, 1);

    assertThat(rig.settle().records("initial"))
        .hasSize(1)
        .allMatch(row -> row.get("tags").has("unit"));
  }
}
