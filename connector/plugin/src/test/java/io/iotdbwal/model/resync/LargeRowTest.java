package io.iotdbwal.model.resync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.TsFileBuilder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.errors.ConnectException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Merged rows that no record can carry. */
class LargeRowTest extends ResyncScenario {
  private static final int COLUMNS = 300;

  @BeforeEach
  void limitRecords() {
    table();
    rig.set("record.max.bytes", 4096);
  }

  @ParameterizedTest
  @ValueSource(strings = {"row", "tablet"})
  void aRowIsSplitByColumnAndEachPartHasItsTagsAndAPositionOfItsOwn(String format) {
    for (long time = 1; time <= 3; time++) {
      for (int column = 0; column < COLUMNS; column++) {
        db.insert(0, time, Map.of("column_" + column, time));
      }
    }

    List<JsonNode> parts = rig.set("record.format", format).start().settle().records("initial");

    assertThat(rig.gapIds()).isEmpty();
    assertThat(parts)
        .hasSizeGreaterThan(3)
        .allMatch(part -> part.get("tags").toString().contains("u0"));
    assertThat(parts.stream().map(part -> part.get("source"))).doesNotHaveDuplicates();
    assertThat(
            parts.stream()
                .flatMap(
                    part ->
                        part.get("values")
                            .propertyStream()
                            .map(cell -> part.get("time") + cell.getKey())))
        .hasSize(3 * COLUMNS)
        .doesNotHaveDuplicates();
  }

  @Test
  void aCellThatIsTooLargeIsAGapThatTriggersNoRepair() throws IOException {
    flushLargeCell();

    rig.start().settle();

    assertThat(rig.task.gaps())
        .singleElement()
        .matches(gap -> gap.at("/files/0/cause").asText().equals("oversized_record"));
    assertThat(notified())
        .containsExactly("STARTED initial [history]", "COMPLETED initial [history]");
    assertExactCopy();
  }

  @Test
  void aTaskThatFailsOnThatGapGoesOnAfterItsRestart() throws IOException {
    flushLargeCell();
    rig.set("gap.policy", "fail").start();

    assertThatThrownBy(rig::settle)
        .isInstanceOf(ConnectException.class)
        .hasMessageContaining("gap");
    rig.stop().start().settle();

    assertThat(rig.task.gaps()).hasSize(1);
    assertThat(rig.notifications("COMPLETED")).hasSize(1);
    assertExactCopy();
  }

  private void flushLargeCell() throws IOException {
    StoredFile file = flushed(0, 1, 2);
    TsFileBuilder content = new TsFileBuilder().table("t0", Formats.TAG);
    content.row(db.device(0), 1, Map.of("a", 1L, "image", new byte[5000]));
    db.files.write(file.path, content.row(db.device(0), 2, Map.of("a", 2L)).seal());
  }
}
