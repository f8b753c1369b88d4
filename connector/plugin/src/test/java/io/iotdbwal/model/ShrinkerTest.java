package io.iotdbwal.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.connect.TaskRig.Delivery;
import io.iotdbwal.model.Judgement.Count;
import io.iotdbwal.model.Setup.Keepers;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShrinkerTest {
  private static final Setup ODD =
      new Setup(Delivery.AT_LEAST_ONCE, Keepers.SLOT_OFF, 400, false, 2, 1, true);

  @Test
  void keepsOnlyTheStepsAndTheSetUpThatTheFailureNeeds() {
    List<Step> steps = Stream.of(Action.values()).map(each -> new Step(each, "r-1", 7)).toList();

    Trace shrunk =
        Shrinker.shrink(
            new Trace(ODD, steps),
            trace ->
                trace.setup().tasks() == 2
                    && trace.steps().contains(new Step(Action.CUT, "r-1", 7))
                    && trace.steps().stream().anyMatch(step -> step.action() == Action.CRASH));

    assertThat(shrunk.steps())
        .containsExactly(new Step(Action.CUT, "r-1", 7), new Step(Action.CRASH, "r-1", 0));
    assertThat(shrunk.setup().simpler())
        .containsExactly(Setup.plain(Delivery.EXACTLY_ONCE, Keepers.SLOT_OFF));
  }

  @Test
  void shrinksARealRunThatLosesAChangeToTwoSteps() {
    List<Step> steps =
        Stream.of(Action.TABLET, Action.CATCH_UP, Action.ROLL, Action.DELETE, Action.FLUSH)
            .map(action -> new Step(action, "root.sg-1", 1))
            .toList();

    Trace shrunk =
        Shrinker.shrink(
            new Trace(ODD, steps),
            trace -> Outcome.of(trace).judgement().counts().containsKey(Count.IN_GAP));

    assertThat(shrunk.steps()).map(Step::action).containsExactly(Action.ROW, Action.FLUSH);
  }
}
