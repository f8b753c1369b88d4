package io.iotdbwal.model;

import static io.iotdbwal.model.Action.CATCH_UP;
import static io.iotdbwal.model.Action.COMMIT;
import static io.iotdbwal.model.Action.CRASH;
import static io.iotdbwal.model.Action.FLUSH;
import static io.iotdbwal.model.Action.POLL;
import static io.iotdbwal.model.Action.REMOVE;
import static io.iotdbwal.model.Action.REPAIR_IN_PLACE;
import static io.iotdbwal.model.Action.ROLL;
import static io.iotdbwal.model.Action.ROW;
import static io.iotdbwal.model.Action.RUN;
import static io.iotdbwal.model.Action.START;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.connect.TaskRig.Delivery;
import io.iotdbwal.model.Judgement.Count;
import io.iotdbwal.model.Setup.Keepers;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Short traces that are spelled out, so that they do not depend on the generator. */
class TraceTest {
  private static final Setup WITH_PIN = Setup.plain(Delivery.EXACTLY_ONCE, Keepers.WORKER_AND_PIN);

  @Test
  void aRegionThatReturnsWithAnEmptyFirstFileIsLinked() {
    assertDelivers(2, WITH_PIN, step(ROW), step(REMOVE), step(ROW), step(REMOVE));
  }

  @Test
  void aRegionThatIsRemovedAgainIsNotRetiredAtItsFirstRemoval() {
    assertDelivers(
        2,
        WITH_PIN,
        step(RUN, 590),
        step(ROW),
        step(REMOVE),
        step(POLL),
        step(ROW),
        step(COMMIT),
        step(POLL),
        step(REMOVE));
  }

  @Test
  void withNoSlotAFileThatIsRepairedToNothingDoesNotLookLikeTheLastOne() {
    assertReports(step(ROW), step(POLL), step(REPAIR_IN_PLACE, 26), step(ROW), step(REMOVE));
  }

  @Test
  void withNoSlotAFolderThatReturnsBeforeTheFirstPollIsAGap() {
    assertReports(
        step(ROW),
        step(CATCH_UP),
        step(FLUSH),
        step(ROW),
        step(CRASH),
        step(REMOVE),
        step(START),
        step(ROLL));
  }

  @Test
  void withNoSlotAReturnedFolderThatIsReplacedBeforeTheFirstPollIsAGap() {
    assertReports(
        step(ROW),
        step(REMOVE),
        step(CATCH_UP),
        step(CRASH),
        step(ROW),
        step(START),
        step(REMOVE),
        step(ROW));
  }

  /** With no slot, the steps lose a change, and that must be reported. */
  private static void assertReports(Step... steps) {
    Trace trace = new Trace(Setup.plain(Delivery.EXACTLY_ONCE, Keepers.SLOT_OFF), List.of(steps));
    Judgement judgement = Outcome.of(trace).judgement();
    assertThat(judgement.violations()).as(() -> Outcome.narrate(trace)).isEmpty();
    assertThat(judgement.counts())
        .containsKey(Count.IN_GAP)
        .doesNotContainKey(Count.GENERATION_UNTRACEABLE);
  }

  private static void assertDelivers(long changes, Setup setup, Step... steps) {
    Trace trace = new Trace(setup, List.of(steps));
    Judgement judgement = Outcome.of(trace).judgement();
    assertThat(judgement.violations()).as(() -> Outcome.narrate(trace)).isEmpty();
    assertThat(judgement.counts())
        .containsEntry(Count.DELIVERED, changes)
        .doesNotContainKey(Count.GAP_EVENTS);
  }

  private static Step step(Action action) {
    return step(action, 0);
  }

  private static Step step(Action action, int choice) {
    return new Step(action, "root.sg-2", choice);
  }
}
