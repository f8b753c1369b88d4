package io.iotdbwal.e2e;

import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class DuckDbCopyIT extends SqlCopyScenario {
  @Override
  Map<String, String> newDatabase(Scenario s, String name) {
    String file = s.servers.sandbox.dir().resolve(name + ".duckdb").toString();
    return Map.of("connection.url", "jdbc:duckdb:" + file + ";memory_limit=1GB");
  }

  @Test
  @Tag("faults")
  void tenKillsOfTheWorker(Scenario s) {
    killWorkerTenTimes(s, (kill, worker) -> {});
  }
}
