package io.iotdbwal.testing.servers;

import java.util.List;

/** What the servers' JVMs are tuned for. */
public enum Tuning {
  /** Fast start-up and little CPU: for tests and the demo. */
  QUICK_START,
  /** The optimising compiler and the collector that the servers ship with: for benchmarks. */
  THROUGHPUT;

  public List<String> jvmOptions() {
    return switch (this) {
      // With the default metaspace size, class loading triggers full collections of 300 ms.
      case QUICK_START ->
          List.of(
              "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms256m", "-XX:MetaspaceSize=256m");
      case THROUGHPUT -> List.of("-XX:+UseG1GC");
    };
  }
}
