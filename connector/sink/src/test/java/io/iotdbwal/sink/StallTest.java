package io.iotdbwal.sink;

import static io.iotdbwal.sink.Records.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.iotdbwal.testing.servers.Wait;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Neither the sink nor PostgreSQL waits for ever for the other in the middle of a statement. */
@Tag("postgres")
class StallTest extends OnDatabase {
  private static final Duration PATIENCE = Duration.ofSeconds(40);
  private static final String SHORT_TIMEOUT = "?socketTimeout=2";
  private static final int STALL_AFTER_BYTES = 100_000;

  /** Several times what the sockets' buffers hold. */
  private static final int LARGE_BYTES = 30_000_000;

  private static final int COPIED_ROWS = 300;
  private static final int UPSERTED_ROWS = 100;

  private String url;

  @BeforeEach
  void writeAllInOneBatch() {
    url = rig.settings.get("connection.url");
    rig.converter = value -> value;
    rig.settings.put("batch.max.bytes", "100000000");
  }

  @ParameterizedTest
  @ValueSource(ints = {COPIED_ROWS, UPSERTED_ROWS})
  void aServerThatStopsReadingIsAnOutage(int rows) throws IOException {
    try (StallingRelay relay = new StallingRelay(url, STALL_AFTER_BYTES)) {
      rig.settings.put("connection.url", relay.url() + SHORT_TIMEOUT);
      send(rig, rows, LARGE_BYTES);

      assertTimeoutPreemptively(PATIENCE, rig::drain);
      assertThat(relay.hasStalled()).isTrue();

      relay.disconnectServer();
      awaitRows(rows);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {COPIED_ROWS, UPSERTED_ROWS})
  void aTaskThatVanishesInAStatementDoesNotKeepItsSuccessorOut(int rows) throws IOException {
    try (SinkRig vanished = new SinkRig(rig.settings);
        StallingRelay relay = new StallingRelay(url, STALL_AFTER_BYTES)) {
      vanished.settings.put("connection.url", relay.url());
      vanished.settings.put("batch.linger.ms", "0");
      send(vanished, rows, 2 * STALL_AFTER_BYTES);
      vanished.runFor(200);
      Wait.until("the statement to stall", relay::hasStalled);

      rig.settings.put("connection.url", url + SHORT_TIMEOUT);
      send(rig, rows, 2 * STALL_AFTER_BYTES);
      awaitRows(rows);
    }
  }

  @Test
  void aSlowCopyIntoAnotherSinksSchemaIsLeftAlone() throws SQLException {
    rig.execute("CREATE SCHEMA other; CREATE TABLE other.iotdb_sink (commits BIGINT)");
    try (Connection other = rig.connect()) {
      CopyIn copy =
          other.unwrap(PGConnection.class).getCopyAPI().copyIn("COPY other.iotdb_sink FROM STDIN");
      String old =
          "SELECT pid FROM pg_stat_activity WHERE datname = current_database()"
              + " AND query LIKE 'COPY%' AND query_start < now() - INTERVAL '2 seconds'";
      Wait.until("the COPY to pass the timeout", () -> !rig.query(old).isEmpty());

      rig.settings.put("connection.url", url + SHORT_TIMEOUT);
      send(rig, 1, 1);
      awaitRows(1);

      assertThat(copy.endCopy()).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TRIGGER t BEFORE INSERT ON db_t FOR EACH ROW EXECUTE FUNCTION tell()",
        "CREATE TRIGGER t AFTER INSERT ON db_t FOR EACH ROW EXECUTE FUNCTION tell()",
        "ALTER TABLE db_t ADD CHECK (noticed(v))",
        """
        ALTER TABLE db_t RENAME TO part;
        CREATE TABLE db_t (LIKE part INCLUDING ALL) PARTITION BY RANGE (time);
        ALTER TABLE db_t ATTACH PARTITION part DEFAULT;
        CREATE TRIGGER t BEFORE INSERT ON part FOR EACH ROW EXECUTE FUNCTION tell()"""
      })
  void messagesForEachRowDoNotBlockALargeBatch(String change) {
    rig.settings.put("connection.url", url + "?socketTimeout=10");
    send(rig, 1, 1);
    rig.drain();
    rig.execute(
        """
        CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          RAISE INFO '%', NEW; RETURN NEW; END $$;
        CREATE FUNCTION noticed(v TEXT) RETURNS BOOLEAN LANGUAGE plpgsql AS $$ BEGIN
          RAISE NOTICE '%', v; RETURN true; END $$""");
    rig.execute(change);

    send(rig, COPIED_ROWS, LARGE_BYTES);
    rig.drain();

    assertThat(rig.query("SELECT count(v) FROM db_t")).containsExactly("" + COPIED_ROWS);
  }

  private static void send(SinkRig to, int rows, int bytes) {
    for (int time = 0; time < rows; time++) {
      to.send("r1", row("t", Map.of(), time, "v", "TEXT", "x".repeat(bytes / rows)));
    }
  }

  private void awaitRows(int rows) {
    assertTimeoutPreemptively(
        PATIENCE,
        () ->
            Wait.until(
                "the rows",
                () -> {
                  rig.runFor(1_000);
                  return rig.query("SELECT count(v) FROM db_t").equals(List.of("" + rows));
                }));
  }
}
