package io.iotdbwal.model;

import io.iotdbwal.connect.TaskRig.Delivery;
import io.iotdbwal.model.Action.Group;
import io.iotdbwal.model.Setup.Keepers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** Turns a seed into a trace. */
final class Generator {
  private static final int MAX_REGIONS = 6;

  private final Random random;

  /** Whether this seed has {@code pin}, and nothing that could excuse a gap. */
  private final boolean calm;

  private Generator(int seed) {
    // Neighbouring seeds would give nearly the same first numbers.
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    calm = chance(20);
  }

  static Trace trace(int seed) {
    Generator generator = new Generator(seed);
    return new Trace(generator.setup(), generator.steps());
  }

  private Setup setup() {
    return new Setup(
        pick(List.of(Delivery.values())),
        calm ? Keepers.WORKER_AND_PIN : pick(List.of(Keepers.values())),
        calm || chance(65) ? Setup.NO_LIMIT : pick(List.of(0L, 400L, 1500L)),
        calm || chance(85),
        chance(75) ? 1 : 2,
        pick(List.of(1, 3, Setup.WHOLE_BATCHES)),
        chance(25));
  }

  private List<Step> steps() {
    List<Action> actions = weightedActions();
    boolean regionsReturn = chance(40);
    List<String> regions = new ArrayList<>();
    int born = 0;
    for (int count = 1 + random.nextInt(2); born < count; ) {
      regions.add(region(born++));
    }
    List<Step> steps = new ArrayList<>();
    for (int left = 40 + random.nextInt(120); left > 0; left--) {
      Step step = new Step(pick(actions), pick(regions), random.nextInt(1000));
      if (step.action() == Action.REMOVE && !regionsReturn) {
        if (born == MAX_REGIONS) {
          continue;
        }
        regions.set(regions.indexOf(step.region()), region(born++));
      }
      steps.add(step);
    }
    return steps;
  }

  private List<Action> weightedActions() {
    Set<Group> groups = EnumSet.allOf(Group.class);
    groups.removeIf(group -> !chance(group.percent) || (calm && !group.harmless));
    List<Action> actions = new ArrayList<>();
    for (Action action : Action.values()) {
      actions.addAll(
          Collections.nCopies(groups.contains(action.group) ? action.weight : 0, action));
    }
    return actions;
  }

  private static String region(int number) {
    return "root.sg-" + (number + 1);
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  private <T> T pick(List<T> among) {
    return among.get(random.nextInt(among.size()));
  }
}
