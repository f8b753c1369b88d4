package io.iotdbwal.sink;

import io.iotdbwal.testing.servers.PostgresServer;
import io.iotdbwal.testing.servers.Sandbox;
import io.iotdbwal.testing.servers.Tuning;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/**
 * Gives each test an empty database: PostgreSQL's if it is tagged {@code postgres}, or DuckDB's.
 */
abstract class OnDatabase {
  private static PostgresServer postgres;

  @TempDir Path dir;
  SinkRig rig;

  /** It ends with this JVM. */
  static synchronized PostgresServer postgres() {
    if (postgres == null) {
      Path folder = Path.of("target", "servers", UUID.randomUUID().toString());
      postgres = new Sandbox(folder, Tuning.QUICK_START).postgres().start().awaitReady();
    }
    return postgres;
  }

  @BeforeEach
  void createDatabase(TestInfo test) {
    if (test.getTags().contains("postgres")) {
      var database = postgres().createDatabase("d" + UUID.randomUUID().toString().replace("-", ""));
      rig =
          new SinkRig(
              Map.of(
                  "connection.url", database.url(),
                  "connection.user", database.user(),
                  "connection.password", database.password()));
    } else {
      rig = new SinkRig(Map.of("connection.url", "jdbc:duckdb:" + dir.resolve("copy.duckdb")));
    }
  }

  @AfterEach
  void stopSink() {
    rig.close();
  }
}
