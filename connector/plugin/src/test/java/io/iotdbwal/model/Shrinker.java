package io.iotdbwal.model;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Makes a failing trace so short and plain that no single simplification still fails. */
final class Shrinker {
  private final Predicate<Trace> fails;
  private Trace best;

  private Shrinker(Trace trace, Predicate<Trace> fails) {
    this.best = trace;
    this.fails = fails;
  }

  static Trace shrink(Trace trace, Predicate<Trace> fails) {
    Shrinker shrinker = new Shrinker(trace, fails);
    for (Trace before = null; !shrinker.best.equals(before); ) {
      before = shrinker.best;
      shrinker.dropSteps();
      shrinker.simplifySetup();
      shrinker.simplifySteps();
    }
    return shrinker.best;
  }

  private void dropSteps() {
    for (int run = Integer.highestOneBit(best.steps().size()); run > 0; run /= 2) {
      for (int end = best.steps().size(); end > 0; end -= run) {
        replace(Math.max(0, end - run), end, List.of());
      }
    }
  }

  private void simplifySetup() {
    best.setup().simpler().stream()
        .map(setup -> new Trace(setup, best.steps()))
        .filter(fails)
        .findFirst()
        .ifPresent(simpler -> best = simpler);
  }

  private void simplifySteps() {
    for (int i = 0; i < best.steps().size(); i++) {
      Step step = best.steps().get(i);
      boolean becameRow =
          step.action().changesFiles()
              && step.action() != Action.ROW
              && replace(i, i + 1, List.of(new Step(Action.ROW, step.region(), 0)));
      if (!becameRow && step.choice() != 0) {
        replace(i, i + 1, List.of(new Step(step.action(), step.region(), 0)));
      }
    }
  }

  /** Keeps the replacement if the trace still fails, and says whether it did. */
  private boolean replace(int from, int to, List<Step> replacement) {
    List<Step> steps = new ArrayList<>(best.steps());
    steps.subList(from, to).clear();
    steps.addAll(from, replacement);
    Trace candidate = new Trace(best.setup(), steps);
    boolean kept = fails.test(candidate);
    best = kept ? candidate : best;
    return kept;
  }
}
