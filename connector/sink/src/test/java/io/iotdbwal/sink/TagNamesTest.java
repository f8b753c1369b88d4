package io.iotdbwal.sink;

import static io.iotdbwal.sink.Records.definition;
import static io.iotdbwal.sink.Records.delete;
import static io.iotdbwal.sink.Records.row;
import static io.iotdbwal.sink.Records.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A delete that gives its tags by position alone. */
class TagNamesTest extends OnDatabase {
  private static final String FIRST_TAG_IS_X = "{'match':[{'tag':1,'is':'equal','value':'x'}]}";

  @BeforeEach
  void insertTwoDevices() {
    rig.send("r1", row("t", Map.of("line", "x", "unit", "y"), 1));
    rig.send("r1", row("t", Map.of("line", "y", "unit", "x"), 1));
  }

  @Test
  void itWaitsForTheSchemaTopicWhileOtherRegionsGoOn() {
    rig.send("r1", delete("t", FIRST_TAG_IS_X), row("t", Map.of("line", "x"), 2));
    rig.send("r2", row("t", Map.of("line", "other"), 1));
    rig.runFor(5_000);
    assertThat(lines()).containsExactly("other|1", "x|1", "y|1");

    rig.sendTo("schema", definition("t", rig.now, "line", "unit"));
    rig.runFor(2_000);
    assertThat(lines()).containsExactly("other|1", "x|2", "y|1");
  }

  @Test
  void anOlderDefinitionIsNotTakenWhileANewerOneMayCome() {
    rig.sendTo("schema", definition("t", rig.now - 1, "unit", "line"));
    rig.send("r1", delete("t", FIRST_TAG_IS_X));
    rig.runFor(15_000);
    assertThat(lines()).hasSize(2);

    rig.sendTo("schema", definition("t", rig.now, "line", "unit"));
    rig.runFor(2_000);
    assertThat(lines()).containsExactly("y|1");
  }

  @Test
  void anOlderDefinitionCountsAfterTheWaitAlsoThroughARestartAndADrop() {
    rig.sendTo("schema", definition("t", rig.now - 1, "unit", "line"));
    rig.sendTo("schema", with(definition("t", rig.now - 1), "op", "drop"));
    rig.drain();
    rig.crash();
    rig.send("r1", delete("t", FIRST_TAG_IS_X));
    rig.runFor(32_000);

    assertThat(lines()).containsExactly("x|1");
  }

  @Test
  void withoutTheSchemaTopicTheErrorNamesTheSettingThatCuresIt() {
    rig.settings.put("schema.wait.ms", "2000");
    rig.send("r1", delete("t", "{'match':[{'tag':2,'is':'equal','value':'x'}]}"));
    assertThatThrownBy(() -> rig.runFor(5_000))
        .isInstanceOf(DataException.class)
        .hasMessageContainingAll("offset 2 of partition 0 of the topic r1", "\"tag.order.db.t\"");

    rig.crash();
    rig.settings.put("tag.order.db.t", "line");
    assertThatThrownBy(rig::drain).hasMessageContaining("the delete needs 2 tags");

    rig.crash();
    rig.settings.put("tag.order.db.t", "line,Unit");
    assertThatThrownBy(rig::drain).hasMessageContaining("rows have [\"line\",\"unit\"]");

    rig.crash();
    rig.settings.put("tag.order.db.t", " line , unit, with\\,comma");
    rig.drain();
    assertThat(lines()).containsExactly("x|1");
  }

  @Test
  void aTableThatIsCreatedAnewWithFewerTagsDoesNotStopTheSink() {
    rig.send("r1", delete("t", "{'match':[{'tag':2,'is':'null'}]}"), delete("t", "{'match':[]}"));
    rig.send("r1", row("t", Map.of("line", "new"), 1));
    rig.sendTo("schema", definition("t", rig.now + 1, "line"));
    rig.runFor(32_000);

    assertThat(lines()).containsExactly("new|1");
  }

  @Test
  void itNeedsNoNamesWhereItsRegionHasNoRows() {
    rig.send("r2", delete("t", FIRST_TAG_IS_X), row("t", Map.of("line", "other"), 1));
    rig.send("r1", delete("t", "{'match':[]}"), delete("t", FIRST_TAG_IS_X));
    rig.send("r1", row("t", Map.of("line", "x"), 2));
    rig.drain();

    assertThat(lines()).containsExactly("other|1", "x|2");
  }

  private List<String> lines() {
    return rig.query("SELECT line, time FROM db_t ORDER BY 1, 2");
  }
}
