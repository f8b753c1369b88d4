package io.iotdbwal.model;

import static io.iotdbwal.model.Action.CATCH_UP;
import static io.iotdbwal.model.Action.CRASH;
import static io.iotdbwal.model.Action.CRASH_AND_START;
import static io.iotdbwal.model.Action.FLUSH;
import static io.iotdbwal.model.Action.REMOVE;
import static io.iotdbwal.model.Action.REPAIR_IN_PLACE;
import static io.iotdbwal.model.Action.ROW;
import static io.iotdbwal.model.Action.RUN;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iotdbwal.connect.TaskRig.Delivery;
import io.iotdbwal.model.Judgement.Count;
import io.iotdbwal.model.Kafka.Branch;
import io.iotdbwal.model.Setup.Keepers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/**
 * Takes sound runs, falsifies what was sent as a faulty connector would, and expects a violation.
 */
class OracleTest {
  private static final Setup PINNED = Setup.plain(Delivery.EXACTLY_ONCE, Keepers.WORKER_AND_PIN);
  private static final Setup NO_SLOT = Setup.plain(Delivery.EXACTLY_ONCE, Keepers.SLOT_OFF);

  @Test
  void aMissingRecordIsASilentLoss() throws Exception {
    assertThat(after(threeRows(), sent -> sent.remove(row(sent, 2))))
        .containsExactly(Violation.SILENT_LOSS);
  }

  @Test
  void aLogThatIsNotReadToItsEndIsAStall() throws Exception {
    assertThat(after(threeRows(), sent -> sent.subList(row(sent, 3), sent.size()).clear()))
        .containsExactly(Violation.STALL);
  }

  @Test
  void aRecordThatWaitsForAFurtherWriteIsAStall() throws Exception {
    History run = threeRows();

    assertThat(after(run, sent -> resend(sent, row(sent, 3), run.caughtUpAt() + 1)))
        .containsExactly(Violation.STALL);
  }

  @Test
  void aRepeatedRecordIsADuplicate() throws Exception {
    assertThat(after(threeRows(), sent -> sent.add(row(sent, 2), sent.get(row(sent, 2)))))
        .containsExactly(Violation.DUPLICATE);
  }

  @Test
  void aRepeatAfterAStaleOffsetIsNoDuplicate() throws Exception {
    History run =
        run(Setup.plain(Delivery.AT_LEAST_ONCE, Keepers.WORKER), ROW, RUN, CRASH_AND_START);

    assertThat(run.sent()).filteredOn(each -> each.isData() && each.id() == 1).hasSize(2);
  }

  @Test
  void swappedRecordsAreOutOfOrder() throws Exception {
    assertThat(after(threeRows(), sent -> Collections.swap(sent, row(sent, 1), row(sent, 2))))
        .containsExactly(Violation.DISORDER, Violation.POSITION_WENT_BACK);
  }

  @Test
  void aWrongValueOrPositionIsInvented() throws Exception {
    assertThat(after(threeRows(), sent -> field(sent.get(row(sent, 2)), "/values").put("s1", 7)))
        .contains(Violation.INVENTED);
    assertThat(after(threeRows(), sent -> field(sent.get(row(sent, 2)), "/source").put("row", 1)))
        .contains(Violation.INVENTED);
  }

  @Test
  void aGapExcusesTheChangesInItsRangeAndNoOthers() throws Exception {
    assertThat(Oracle.judge(secondRowLost()).counts())
        .containsExactlyInAnyOrderEntriesOf(
            Map.of(Count.DELIVERED, 3L, Count.IN_GAP, 1L, Count.GAP_EVENTS, 1L));
    assertThat(after(secondRowLost(), sent -> sent.remove(row(sent, 1))))
        .containsExactly(Violation.SILENT_LOSS);
    assertThat(after(secondRowLost(), sent -> sent.remove(row(sent, 3))))
        .containsExactly(Violation.SILENT_LOSS);
    assertThat(after(secondRowLost(), sent -> sent.removeIf(Message::isGap)))
        .containsExactly(Violation.SILENT_LOSS, Violation.MISCOUNT);
  }

  @Test
  void aGapOfOneGenerationExcusesNothingOfTheNext() throws Exception {
    History run =
        run(NO_SLOT, ROW, CATCH_UP, CRASH, ROW, REMOVE, CRASH_AND_START, CATCH_UP, ROW, ROW, ROW);
    // The third row of the new generation lies after the gap's position, and is older than it.
    Consumer<List<Message>> lateGap = sent -> resend(sent, gap(sent), Long.MAX_VALUE);

    assertThat(after(run, lateGap)).isEmpty();
    assertThat(after(run, lateGap.andThen(sent -> sent.remove(row(sent, 5)))))
        .containsExactly(Violation.SILENT_LOSS);
  }

  @Test
  void aPublishedChangeThatWasCutNeedsTheCauseRewound() throws Exception {
    History run = run(PINNED, ROW, ROW, CATCH_UP, REPAIR_IN_PLACE);

    assertThat(after(run, sent -> field(sent.get(gap(sent)), "/files/0").put("cause", "missing")))
        .containsExactly(Violation.SILENT_REWIND);
  }

  @Test
  void aGapIsNeedlessIfNothingIsLostAndAViolationIfNothingWasHarmed() throws Exception {
    History run = run(NO_SLOT, ROW, CATCH_UP, CRASH, REMOVE);
    History unharmed =
        new History(
            PINNED,
            run.changes(),
            run.sent(),
            run.branches(),
            run.caughtUpAt(),
            false,
            true,
            List.of());

    assertThat(Oracle.judge(run).counts()).containsEntry(Count.NEEDLESS_GAP_EVENTS, 1L);
    assertThat(Oracle.judge(unharmed).violations()).containsOnlyKeys(Violation.GAP_WITHOUT_HARM);
  }

  @Test
  void onlyAGenerationThatNobodyCouldSeeIsExcused() throws Exception {
    History unseen = run(Setup.plain(Delivery.EXACTLY_ONCE, Keepers.WORKER), CRASH, ROW, REMOVE);
    History pinned = run(PINNED, CRASH, ROW, REMOVE);

    assertThat(Oracle.judge(unseen).counts()).containsOnlyKeys(Count.GENERATION_UNSEEN);
    assertThat(after(pinned, List::clear)).containsExactly(Violation.SILENT_LOSS);
  }

  @Test
  void onlyWithNoSlotIsAFolderExcusedThatNoOffsetNames() throws Exception {
    Action[] steps = {ROW, RUN, ROW, CRASH, REMOVE};
    History off = run(Setup.plain(Delivery.AT_LEAST_ONCE, Keepers.SLOT_OFF), steps);
    History on = run(Setup.plain(Delivery.AT_LEAST_ONCE, Keepers.WORKER), steps);

    assertThat(Oracle.judge(off).counts()).containsEntry(Count.GENERATION_UNTRACEABLE, 1L);
    assertThat(after(on, sent -> sent.removeIf(each -> each.isData() && each.id() == 2)))
        .contains(Violation.SILENT_LOSS);
  }

  @Test
  void aGapExcusesNothingAfterItsEnd() throws Exception {
    assertThat(after(secondRowLost(), sent -> field(sent.get(gap(sent)), "/end").put("file", 0)))
        .containsExactly(Violation.SILENT_LOSS);
  }

  private static History threeRows() throws Exception {
    return run(PINNED, ROW, ROW, ROW);
  }

  private static History secondRowLost() throws Exception {
    return run(NO_SLOT, ROW, CATCH_UP, CRASH, ROW, FLUSH, ROW);
  }

  /** A run in which the oracle finds nothing. */
  private static History run(Setup setup, Action... actions) throws Exception {
    List<Step> steps = Arrays.stream(actions).map(each -> new Step(each, "root.sg-1", 1)).toList();
    History history = Simulation.run(new Trace(setup, steps), event -> {});
    assertThat(Oracle.judge(history).violations()).isEmpty();
    return history;
  }

  private static Set<Violation> after(History run, Consumer<List<Message>> falsify) {
    List<Message> sent = new ArrayList<>(run.sent());
    falsify.accept(sent);
    List<Branch> branches = List.of(new Branch(sent, 0));
    History falsified =
        new History(
            run.setup(),
            run.changes(),
            sent,
            branches,
            run.caughtUpAt(),
            run.harmed(),
            run.epochsKept(),
            List.of());
    return Oracle.judge(falsified).violations().keySet();
  }

  private static int row(List<Message> sent, long id) {
    return sent.stream().map(each -> each.isData() && each.id() == id).toList().indexOf(true);
  }

  private static int gap(List<Message> sent) {
    return sent.stream().map(Message::isGap).toList().indexOf(true);
  }

  private static void resend(List<Message> sent, int index, long at) {
    Message old = sent.get(index);
    sent.set(index, new Message(old.topic(), old.key(), old.value(), old.offset(), at));
  }

  private static ObjectNode field(Message message, String pointer) {
    return (ObjectNode) message.value().at(pointer);
  }
}
