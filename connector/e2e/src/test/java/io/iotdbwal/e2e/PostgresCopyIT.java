package io.iotdbwal.e2e;

import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.PostgresServer;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("postgres")
class PostgresCopyIT extends SqlCopyScenario {
  private PostgresServer postgres;

  @Override
  Map<String, String> newDatabase(Scenario s, String name) {
    if (postgres == null) {
      postgres = s.servers.sandbox.postgres().start().awaitReady();
      s.closeAfter(postgres::kill);
    }
    PostgresServer.Database database = postgres.createDatabase(name);
    return Map.of(
        "connection.url", database.url(),
        "connection.user", database.user(),
        "connection.password", database.password());
  }

  /** PostgreSQL is down once when the task starts, and crashes once under a running task. */
  @Test
  @Tag("recipes")
  void tenKillsOfTheWorkerAndTwoOfPostgres(Scenario s) {
    ConnectWorker worker = s.ownWorker();
    killTenTimes(
        s,
        worker,
        kill -> {
          if (kill == 3 || kill == 7) {
            if (kill == 7) {
              worker.awaitReady();
              awaitProgress(s, worker);
            }
            int before = worker.process().log().length();
            postgres.kill();
            worker
                .process()
                .await(
                    "to find PostgreSQL down",
                    () -> worker.process().log().indexOf("will try again", before) >= 0);
            postgres.start().awaitReady();
          }
        });
  }
}
