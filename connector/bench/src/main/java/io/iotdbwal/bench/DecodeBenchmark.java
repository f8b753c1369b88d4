package io.iotdbwal.bench;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.IterationType;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** The JMH benchmark. One operation reads every value of a region's files and checks the tally. */
@State(Scope.Benchmark)
public class DecodeBenchmark {
  static final String RESULT = "rows-per-cpu-second.txt";

  private static final int WARM_UP_SECONDS = 7;
  private static final int ITERATIONS = 8;
  private static final long TURN_MILLIS = 700;
  private static final OperatingSystemMXBean SYSTEM =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

  @Param("")
  public String region = "";

  @Param("0")
  public long expectedRows;

  @Param("0")
  public long expectedChecksum;

  /** This JVM's place among those that take turns. */
  @Param("0")
  public int turn;

  @Param("1")
  public int turns = 1;

  /** The CPU time is the whole process's, so that it includes garbage collection. */
  @State(Scope.Thread)
  @AuxCounters(AuxCounters.Type.EVENTS)
  public static class Work {
    public long rows;
    public long cpuNanos;

    @Setup(Level.Iteration)
    public void reset() {
      rows = 0;
      cpuNanos = 0;
    }
  }

  /** Takes a method, a region, its rows, its checksum, this JVM's turn and the count of turns. */
  public static void main(String[] args) throws IOException, RunnerException {
    Options options =
        new OptionsBuilder()
            .include(DecodeBenchmark.class.getName() + "." + args[0] + "$")
            .param("region", args[1])
            .param("expectedRows", args[2])
            .param("expectedChecksum", args[3])
            .param("turn", args[4])
            .param("turns", args[5])
            .warmupIterations(WARM_UP_SECONDS)
            .warmupTime(TimeValue.seconds(1))
            .measurementIterations(ITERATIONS)
            // The operation that is under way then has the rest of the turn to finish.
            .measurementTime(TimeValue.milliseconds(TURN_MILLIS / 4))
            // This JVM is the fork: the sandbox starts one for each reader and backlog.
            .forks(0)
            .shouldFailOnError(true)
            .build();
    // One sum over all iterations, since the process's CPU time moves in steps of 10 ms.
    double rows = 0;
    double cpuNanos = 0;
    for (BenchmarkResult result : new Runner(options).runSingle().getBenchmarkResults()) {
      for (IterationResult iteration : result.getIterationResults()) {
        rows += score(iteration, "rows");
        cpuNanos += score(iteration, "cpuNanos");
      }
    }
    Files.writeString(Path.of(RESULT), String.valueOf(1e9 * rows / cpuNanos));
  }

  /**
   * The machine's speed drifts within seconds. So the readers' JVMs run side by side, and measure
   * in alternating turns by the wall clock.
   */
  @Setup(Level.Iteration)
  public void awaitTurn(IterationParams iteration) throws InterruptedException {
    if (iteration.getType() == IterationType.MEASUREMENT) {
      Thread.sleep(
          Math.floorMod(turn * TURN_MILLIS - System.currentTimeMillis(), turns * TURN_MILLIS));
    }
  }

  @Benchmark
  public void ours(Work work) throws IOException {
    long start = SYSTEM.getProcessCpuTime();
    account(work, start, OurReader.read(Path.of(region)));
  }

  @Benchmark
  public void iotdb(Work work) throws IOException {
    long start = SYSTEM.getProcessCpuTime();
    account(work, start, IotdbReader.read(Path.of(region)));
  }

  /**
   * The limit for any decoder, on the usual backlog. With no value read, only the count is checked.
   */
  @Benchmark
  public void floor(Work work) throws IOException {
    long start = SYSTEM.getProcessCpuTime();
    long rows = WalFiles.countChanges(Path.of(region)) * Workload.TABLET_ROWS;
    account(work, start, new Tally(rows, expectedChecksum));
  }

  private void account(Work work, long cpuAtStart, Tally tally) {
    work.cpuNanos += SYSTEM.getProcessCpuTime() - cpuAtStart;
    work.rows += tally.rows();
    tally.require(new Tally(expectedRows, expectedChecksum), "Decoding " + region);
  }

  private static double score(IterationResult iteration, String counter) {
    return Objects.requireNonNull(iteration.getSecondaryResults().get(counter)).getScore();
  }
}
