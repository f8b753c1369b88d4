package io.iotdbwal.testing;

import io.iotdbwal.io.Threads;
import java.util.ArrayList;
import java.util.List;

/**
 * Background jobs that take a turn only when the test says so, on the test's thread. Use {@link
 * ManualWatchers} with it, or a turn may wait for an event.
 */
public final class ManualThreads implements Threads {
  public static final String LINK = "slot-link";
  public static final String LIMIT = "slot-limit";
  public static final String RECLAIM = "reclaim";
  public static final String OUTAGE = "outage";
  public static final String CATALOG = "catalog";

  private final List<Job> running = new ArrayList<>();

  /** Runs the action before it returns. */
  @Override
  public void once(String connector, String job, Runnable action) {
    action.run();
  }

  @Override
  public Loop repeat(String connector, String job, Turn turn) {
    Job started = new Job(job, turn);
    running.add(started);
    return started;
  }

  /** Gives each running job of this name one turn, due or not. A failure reaches the test. */
  public void turn(String name) {
    List.copyOf(running).stream().filter(job -> job.name.equals(name)).forEach(Job::take);
  }

  /** Gives every running job one turn, in the order in which they started. */
  public void turnAll() {
    List.copyOf(running).forEach(Job::take);
  }

  /** The names of the jobs that have not ended, in the order in which they started. */
  public List<String> running() {
    return running.stream().map(job -> job.name).toList();
  }

  private final class Job implements Loop {
    private final String name;
    private final Turn turn;

    Job(String name, Turn turn) {
      this.name = name;
      this.turn = turn;
    }

    void take() {
      try {
        if (running.contains(this) && turn.take() == Turn.DONE) {
          stop();
        }
      } catch (InterruptedException e) {
        throw new AssertionError("The job " + name + " was interrupted", e);
      }
    }

    @Override
    public void stop() {
      running.remove(this);
    }

    @Override
    public void cancel() {
      stop();
    }
  }
}
