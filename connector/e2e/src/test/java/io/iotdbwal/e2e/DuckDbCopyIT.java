package io.iotdbwal.e2e;

import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class DuckDbCopyIT extends SqlCopyScenario {
  @Override
  Map<String, String> newDatabase(Scenario s, String name) {
    return duckDb(s, name);
  }

  static Map<String, String> duckDb(Scenario s, String name) {
    String file = s.servers.sandbox.dir().resolve(name + ".duckdb").toString();
    return Map.of("connection.url", "jdbc:duckdb:" + file + ";memory_limit=1GB");
  }

  /** Transactions leave offsets without records, which must not be taken for a loss. */
  @Test
  @Tag("faults")
  void tenKillsOfAnExactlyOnceWorker(Scenario s) {
    killTenTimes(s, s.ownWorker().exactlyOnce(), kill -> {});
  }
}
