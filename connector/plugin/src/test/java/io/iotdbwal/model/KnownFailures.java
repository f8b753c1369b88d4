package io.iotdbwal.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The violations that faults not yet fixed are known to cause. */
final class KnownFailures {
  static final String FILE = "known-failures.txt";

  private final Map<Integer, Set<Violation>> bySeed = new HashMap<>();

  KnownFailures() throws IOException {
    try (InputStream in = KnownFailures.class.getResourceAsStream(FILE)) {
      new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .forEach(this::add);
    }
  }

  Set<Violation> of(int seed) {
    return bySeed.getOrDefault(seed, Set.of());
  }

  private void add(String line) {
    List<String> fields = List.of(line.split(" +", 3));
    if (fields.size() < 3) {
      throw new IllegalArgumentException(
          FILE + " needs a seed, a violation and a fault in: " + line);
    }
    bySeed
        .computeIfAbsent(Integer.valueOf(fields.get(0)), seed -> EnumSet.noneOf(Violation.class))
        .add(Violation.valueOf(fields.get(1)));
  }
}
