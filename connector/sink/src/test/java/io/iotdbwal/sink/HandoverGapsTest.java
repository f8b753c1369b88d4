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
    news(10L, 1, 11, "'id':'resync','type':'STARTED'");
    gap("handover", 2, 20, "handover");
    gap("overlap", 1, 40, "slot_limit", "term", 10);
    gap("own", 2, 22, "slot_limit");
    gap("successor", 3, 29, "handover");
    gap("later", 3, 31, "slot_limit");
    gap("region", 1, 10, "slot_limit", "region", "r2");
    gap("cluster", 1, 10, "slot_limit", "cluster", "d");
    news(25L, 2, 30, "'type':'COMPLETED'," + REPAIR);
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
          20 | 'causes':['handover'],'clear':'proven_deletes'     | partly_repaired
          20 | 'reason':'initial','clear':'whole_range'           | repaired
          20 | 'reason':'request','clear':'whole_range'           | repaired
          20 | 'reason':'request','clear':'whole_range','to':5    | open
          20 | 'reason':'repair','clear':'whole_range'            | open
          20 | 'reason':'drop'                                    | repaired
             | 'reason':'request','clear':'whole_range'           | open
             | 'reason':'drop'                                    | open
          """)
  void onlyAnOwnersResyncOfAllTimesSettlesThem(Long term, String fields, String state) {
    gap("early", 1, 10, "slot_limit");
    news(term, 2, 30, "'type':'COMPLETED'," + fields);
    rig.runFor(8_000);
    gap("late", 1, 11, "slot_limit");
    rig.drain();

    assertThat(idsOf(state)).containsExactlyInAnyOrder("early", "late");
  }

  @Test
  void aLaterClearCompletesAPartialRepairAndNothingUndoesIt() {
    gap("old", 1, 10, "slot_limit");
    news(20L, 2, 30, "'type':'COMPLETED','causes':['handover']");
    news(20L, 2, 40, "'type':'COMPLETED','reason':'request','clear':'whole_range'");
    news(10L, 1, 15, "'type':'COMPLETED','partly_repaired_gaps':['old']");
    news(20L, 2, 50, "'type':'COMPLETED','reason':'request'");
    rig.runFor(8_000);

    assertThat(idsOf("repaired")).containsExactly("old");
  }

  @Test
  void aNodeThatOwnsARegionAgainSettlesWhatItLeftBefore() {
    gap("old", 1, 10, "slot_limit");
    gap("handover", 1, 20, "handover");
    news(20L, 1, 30, "'type':'COMPLETED'," + REPAIR);
    rig.runFor(8_000);

    assertThat(idsOf("repaired")).containsExactlyInAnyOrder("old", "handover");
  }

  @Test
  void aDropSettlesEvenWhatAnotherNodeReportedLater() {
    gap("old", 1, 40, "slot_limit");
    news(20L, 2, 30, "'type':'COMPLETED','reason':'drop'");
    rig.runFor(8_000);

    assertThat(idsOf("repaired")).containsExactly("old");
  }

  @Test
  void anOldOwnersLateResyncSettlesNothingOfItsSuccessor() {
    gap("handover", 2, 20, "handover");
    gap("loss", 2, 22, "slot_limit");
    news(20L, 2, 21, "'id':'due','type':'SKIPPED','causes':['handover']");
    news(10L, 1, 50, "'type':'COMPLETED','reason':'initial','clear':'whole_range'");
    rig.runFor(8_000);

    assertThat(idsOf("open")).containsExactlyInAnyOrder("handover", "loss");
    assertThat(idsOf("skipped")).containsExactly("due");
  }

  /** Its term is its time, unless {@code others}, which are fields and their values, give one. */
  private void gap(String id, int node, long detectedAt, String cause, Object... others) {
    Map<String, Object> event = Records.gap(id, detectedAt);
    event.putAll(map("cluster", "c", "node", node, "files", List.of(map("cause", cause))));
    event.put("term", detectedAt);
    event.putAll(map(others));
    rig.sendTo("gaps", event);
  }

  private void news(Long term, int node, long sentAt, String fields) {
    String all = "{'cluster':'c','node':%d,'term':%s,%s}".formatted(node, term, fields);
    rig.kafka.append("news", rig.now, "c/r1", Json.bytes(notification(sentAt, all)), null);
  }

  private List<String> idsOf(String state) {
    return rig.query("SELECT id FROM iotdb_gaps WHERE state = '" + state + "'");
  }
}
