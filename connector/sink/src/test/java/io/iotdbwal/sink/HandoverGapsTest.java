package io.iotdbwal.sink;

import static io.iotdbwal.sink.Records.map;
import static io.iotdbwal.sink.Records.notification;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An owner's resync of a whole region settles what older owners left in the table of gaps. */
class HandoverGapsTest extends OnDatabase {
  private static final String REPAIR =
      "'causes':['handover'],'clear':'whole_range','repaired_gaps':['handover']";

  @ParameterizedTest
  @ValueSource(strings = {"gaps", "news"})
  void aHandoversResyncSettlesOlderRowsInEitherOrder(String late) {
    gap("old", 1, 10, "slot_limit");
    gap("older handover", 3, 5, "handover");
    news("c/r1", 1, 11, "'id':'resync','type':'STARTED'");
    gap("handover", 2, 20, "handover");
    gap("overlap", 1, 21, "slot_limit");
    gap("own", 2, 22, "slot_limit");
    gap("successor", 3, 29, "handover");
    gap("later", 3, 31, "slot_limit");
    gap("region", 1, 10, "slot_limit", "region", "r2");
    gap("cluster", 1, 10, "slot_limit", "cluster", "d");
    news("c/r1", 2, 30, "'type':'COMPLETED'," + REPAIR);
    rig.kafka.delayed.add(late);
    rig.runFor(8_000);
    rig.crash();
    rig.kafka.delayed.clear();
    rig.runFor(8_000);

    assertThat(idsOf("repaired"))
        .containsExactlyInAnyOrder("old", "older handover", "resync", "handover", "overlap");
    assertThat(idsOf("open"))
        .containsExactlyInAnyOrder("own", "successor", "later", "region", "cluster");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          c/r1   | 'causes':['handover'],'clear':'proven_deletes'     | partly_repaired
          c/r1   | 'reason':'initial','clear':'whole_range'           | repaired
          c/r1   | 'reason':'request','clear':'whole_range'           | repaired
          c/r1   | 'reason':'request','clear':'whole_range','to':5    | open
          c/r1   | 'reason':'repair','clear':'whole_range'            | open
          c/r1   | 'reason':'drop'                                    | repaired
          c/2/r1 | 'reason':'request','clear':'whole_range'           | open
          c/2/r1 | 'reason':'drop'                                    | open
          """)
  void onlyAnOwnersResyncOfAllTimesSettlesThem(String key, String fields, String state) {
    gap("early", 1, 10, "slot_limit");
    news(key, 2, 30, "'type':'COMPLETED'," + fields);
    rig.runFor(8_000);
    gap("late", 1, 11, "slot_limit");
    rig.drain();

    assertThat(idsOf(state)).containsExactlyInAnyOrder("early", "late");
  }

  @Test
  void aLaterClearCompletesAPartialRepairAndNothingUndoesIt() {
    gap("old", 1, 10, "slot_limit");
    news("c/r1", 2, 30, "'type':'COMPLETED','causes':['handover']");
    news("c/r1", 2, 40, "'type':'COMPLETED','reason':'request','clear':'whole_range'");
    news("c/r1", 1, 15, "'type':'COMPLETED','partly_repaired_gaps':['old']");
    news("c/r1", 2, 50, "'type':'COMPLETED','reason':'request'");
    rig.runFor(8_000);

    assertThat(idsOf("repaired")).containsExactly("old");
  }

  @Test
  void aNodeThatOwnsARegionAgainSettlesWhatItLeftBefore() {
    gap("old", 1, 10, "slot_limit");
    gap("handover", 1, 20, "handover");
    news("c/r1", 1, 30, "'type':'COMPLETED'," + REPAIR);
    rig.runFor(8_000);

    assertThat(idsOf("repaired")).containsExactlyInAnyOrder("old", "handover");
  }

  @Test
  void aDropSettlesEvenWhatAnotherNodeReportedLater() {
    gap("old", 1, 40, "slot_limit");
    news("c/r1", 2, 30, "'type':'COMPLETED','reason':'drop'");
    rig.runFor(8_000);

    assertThat(idsOf("repaired")).containsExactly("old");
  }

  /** {@code others} are further fields and their values. */
  private void gap(String id, int node, long detectedAt, String cause, Object... others) {
    Map<String, Object> event = Records.gap(id, detectedAt);
    event.putAll(map("cluster", "c", "node", node, "files", List.of(map("cause", cause))));
    event.putAll(map(others));
    rig.sendTo("gaps", event);
  }

  private void news(String key, int node, long sentAt, String fields) {
    String all = "{'cluster':'c','node':%d,%s}".formatted(node, fields);
    rig.kafka.append("news", rig.now, key, Json.bytes(notification(sentAt, all)), null);
  }

  private List<String> idsOf(String state) {
    return rig.query("SELECT id FROM iotdb_gaps WHERE state = '" + state + "'");
  }
}
