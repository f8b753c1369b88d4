package io.iotdbwal.model;

import java.util.List;
import java.util.stream.Collectors;

/** All that decides a run. */
record Trace(Setup setup, List<Step> steps) {
  @Override
  public String toString() {
    return steps.stream()
        .map(step -> "\n  " + step)
        .collect(Collectors.joining("", setup + "", ""));
  }
}
