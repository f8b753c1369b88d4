package io.iotdbwal.model.resync;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.testing.TsFileBuilder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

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

  /** Flushes one row into a file whose schema has these tags. */
  private void flushNaming(long time, String... tags) throws IOException {
    StoredFile file = flushed(0, time, time);
    TsFileBuilder content = new TsFileBuilder().table("t0", tags);
    db.files.write(file.path, content.row(db.device(0), time, Map.of("a", time)).seal());
  }
}
