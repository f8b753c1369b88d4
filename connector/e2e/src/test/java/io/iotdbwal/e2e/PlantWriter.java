package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;

import io.iotdbwal.e2e.Rows.Device;
import io.iotdbwal.e2e.Rows.Kind;
import io.iotdbwal.testing.servers.Wait;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Appends, overwrites, deletes and flushes in seeded rounds. It never writes a deleted time again,
 * since IoTDB can lose such a row to a compaction.
 */
final class PlantWriter implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofMillis(80);
  private static final int ROUNDS_PER_FLUSH = 8;

  private final Plant plant;
  private final Random random = new Random(Long.getLong("seed", 12));
  private final Map<Integer, Integer> nextSteps = new HashMap<>();
  private final Set<Long> deletedTimes = new HashSet<>();
  private final Map<Long, Long> appendedAt = new HashMap<>();
  private final Map<Long, Long> changedAt = new HashMap<>();
  private final AtomicInteger rounds = new AtomicInteger();
  private List<Integer> partitions = List.of(0, 1, 2);
  private int firstStep;
  private Duration spacing = Duration.ZERO;
  private Duration pauseBeforeFlush = Duration.ZERO;
  private volatile boolean flushes = true;
  private volatile boolean stopping;
  private CompletableFuture<Void> running = CompletableFuture.completedFuture(null);

  PlantWriter(Plant plant) {
    this.plant = plant;
  }

  /** Keeps later rounds to these partitions, and to this step of each and later ones. */
  synchronized void keepTo(List<Integer> partitions, int firstStep) {
    this.partitions = partitions;
    this.firstStep = firstStep;
  }

  /** Keeps later rounds away from every time that was written so far. */
  synchronized void keepToNewSteps() {
    firstStep = Collections.max(nextSteps.values());
    nextSteps.replaceAll((partition, next) -> firstStep);
    fill(4);
  }

  /** Keeps later rounds from overwriting or deleting a time that was changed so recently. */
  synchronized void spaceChangesBy(Duration spacing) {
    this.spacing = spacing;
  }

  /** Leaves so much time between a round's last change and its FLUSH. */
  synchronized void pauseBeforeFlush(Duration pause) {
    pauseBeforeFlush = pause;
  }

  void flushes(boolean on) {
    flushes = on;
  }

  /** Appends so many rows to each device in each partition. */
  synchronized void fill(int steps) {
    partitions.forEach(partition -> append(partition, steps));
  }

  /** New values for those of the steps that were never deleted, in each of these partitions. */
  synchronized Rows rows(Device device, List<Integer> inPartitions, int fromStep, int steps) {
    List<Long> times =
        inPartitions.stream()
            .flatMap(
                partition ->
                    IntStream.range(fromStep, fromStep + steps)
                        .mapToObj(step -> Plant.time(partition, step)))
            .filter(time -> !deletedTimes.contains(time))
            .toList();
    return Rows.random(device, times, random);
  }

  /** The times of the rows that rounds have appended since a moment on the wall clock. */
  synchronized Set<Long> timesAppendedAfter(long millis) {
    return appendedAt.keySet().stream()
        .filter(time -> appendedAt.get(time) > millis)
        .collect(Collectors.toSet());
  }

  /** Takes rounds on the caller's thread. */
  void run(int count) {
    for (int i = 0; i < count; i++) {
      round();
    }
  }

  /** Takes rounds in the background until {@link #stop}. */
  void start() {
    stopping = false;
    running =
        CompletableFuture.runAsync(
            () -> {
              while (!stopping) {
                round();
                Wait.pause(PAUSE);
              }
            },
            task -> new Thread(task, "writer").start());
  }

  void awaitRounds(int more) {
    int target = rounds.get() + more;
    await(more + " more rounds")
        .until(
            () -> {
              requireHealthy();
              return rounds.get() >= target;
            });
  }

  /** Throws what a background round has thrown. */
  void requireHealthy() {
    running.getNow(null);
  }

  void stop() {
    stopping = true;
    running.join();
  }

  @Override
  public void close() {
    stopping = true;
    running.exceptionally(failure -> null).join();
  }

  /** The append opens a memtable in each region, without which a table's delete is not logged. */
  private synchronized void round() {
    int partition = pick(partitions);
    appendedAt.put(Plant.time(partition, nextSteps.get(partition)), System.currentTimeMillis());
    append(partition, 1);
    for (boolean inTable : List.of(false, true)) {
      Device device = pick(plant.devices(inTable));
      int step = pastStep(partition);
      Rows again = rows(device, List.of(partition), step, 3);
      if (!again.rows().isEmpty() && tryChange(partition, step, 3)) {
        plant.insertBySql(again);
      }
    }
    int round = rounds.get() + 1;
    if (round % 3 == 0) {
      delete(partition, round % 2 == 0);
    }
    if (flushes && round % ROUNDS_PER_FLUSH == 0) {
      Wait.pause(pauseBeforeFlush);
      plant.flush();
    }
    rounds.set(round);
  }

  private void append(int partition, int steps) {
    int from = nextSteps.merge(partition, steps, Integer::sum) - steps;
    noteChange(partition, from, steps);
    for (Device device : plant.devices) {
      plant.insertTablet(rows(device, List.of(partition), from, steps));
    }
  }

  private void delete(int partition, boolean inTable) {
    int step = pastStep(partition);
    if (!tryChange(partition, step, 2)) {
      return;
    }
    long from = Plant.time(partition, step);
    long to = from + Plant.STEP;
    deletedTimes.addAll(List.of(from, to));
    Device device = pick(plant.devices(inTable));
    if (random.nextInt(3) == 0) {
      plant.deleteAll(inTable, from, to);
    } else if (device.kind() == Kind.PLAIN && random.nextBoolean()) {
      plant.deleteNotes(device, from, to);
    } else {
      plant.delete(device, from, to);
    }
  }

  /** Notes a change of these steps, or returns false if it would come too soon after another. */
  private boolean tryChange(int partition, int from, int steps) {
    long latest = System.nanoTime() - spacing.toNanos();
    boolean spaced =
        IntStream.range(from, from + steps)
            .allMatch(
                step -> changedAt.getOrDefault(Plant.time(partition, step), latest) <= latest);
    if (spaced) {
      noteChange(partition, from, steps);
    }
    return spaced;
  }

  private void noteChange(int partition, int from, int steps) {
    IntStream.range(from, from + steps)
        .forEach(step -> changedAt.put(Plant.time(partition, step), System.nanoTime()));
  }

  /** A step that has two written ones after it. Half of them are recent, and so often unflushed. */
  private int pastStep(int partition) {
    int end = nextSteps.get(partition) - 2;
    return random.nextInt(random.nextBoolean() ? firstStep : Math.max(firstStep, end - 4), end);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
