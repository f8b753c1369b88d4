package io.iotdbwal.model;

/**
 * One action. Every sequence of steps is valid, so the shrinker may leave out any.
 *
 * @param choice picks among the action's variants: which file, how many rows, how long
 */
record Step(Action action, String region, int choice) {
  /** The choice, as one of this many variants. */
  int among(int variants) {
    return choice % variants;
  }

  @Override
  public String toString() {
    boolean regional =
        action.changesFiles() || action == Action.FAIL_WORKER || action == Action.FAIL_PIN;
    return action + "(" + choice + "): " + (regional ? region + " " : "") + action.text;
  }
}
