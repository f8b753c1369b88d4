package io.iotdbwal.connect.task;

import io.iotdbwal.node.Region;
import java.util.HashMap;
import java.util.Map;

/**
 * One task's part of the regions. The rule needs no list, so new regions restart no task.
 *
 * @param task from 0
 */
public record TaskAssignment(int task, int tasks) {
  private static final String TASK = "task.index";
  private static final String TASKS = "task.count";

  /** 2^32 divided by the golden ratio. */
  private static final int GOLDEN_RATIO = 0x9E3779B9;

  /** The assignment that {@link #addTo} wrote into a task's settings, else everything. */
  public static TaskAssignment of(Map<String, String> settings) {
    return new TaskAssignment(
        Integer.parseInt(settings.getOrDefault(TASK, "0")),
        Integer.parseInt(settings.getOrDefault(TASKS, "1")));
  }

  public Map<String, String> addTo(Map<String, String> settings) {
    Map<String, String> own = new HashMap<>(settings);
    own.put(TASK, Integer.toString(task));
    own.put(TASKS, Integer.toString(tasks));
    return own;
  }

  /** Fibonacci hashing, since data regions' ids step by two, and modulo would leave tasks idle. */
  boolean has(Region region) {
    long spread = Integer.toUnsignedLong(region.id() * GOLDEN_RATIO);
    return ((spread * tasks) >>> 32) == task;
  }
}
