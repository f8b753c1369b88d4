package io.iotdbwal.sink;

import static io.iotdbwal.sink.Records.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.apache.kafka.connect.errors.ConnectException;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What only PostgreSQL has. The nested classes run the other tests on it. */
@Tag("postgres")
class PostgresTest extends OnDatabase {
  @Nested
  class Values extends ValuesTest {}

  @Nested
  class Names extends NamesTest {}

  @Nested
  class Changes extends ChangesTest {}

  @Nested
  class NamelessDeletes extends TagNamesTest {}

  @Nested
  class GapStates extends GapsTest {}

  @Nested
  class Handovers extends HandoverTest {}

  @Nested
  class HandoverGaps extends HandoverGapsTest {}

  @Nested
  class StoredOffsets extends OffsetsTest {}

  @Test
  void anOutageAtTheStartOrInABatchLosesNothing() {
    for (int time = 0; time < 2; time++) {
      rig.send("r1", row("t", Map.of(), time));
      postgres().kill();
      try {
        assertThat(ConnectorTest.errors(rig.settings)).isEmpty();
        rig.runFor(60_000);
      } finally {
        postgres().start().awaitReady();
      }
      rig.runFor(11_000);
      assertThat(rig.query("SELECT time FROM db_t")).hasSize(time + 1);
    }
    assertThat(rig.query("SELECT * FROM iotdb_gaps")).isEmpty();
  }

  @Test
  void aReadOnlyDatabaseIsWaitedFor() {
    String user = rig.settings.get("connection.user");
    rig.execute("ALTER DATABASE " + user + " SET default_transaction_read_only = on");
    rig.send("r1", row("t", Map.of(), 1));
    rig.runFor(5_000);
    rig.execute("BEGIN READ WRITE; ALTER DATABASE " + user + " RESET ALL; COMMIT");
    rig.runFor(11_000);

    assertThat(rig.query("SELECT time FROM db_t")).containsExactly("1");
  }

  @Test
  void aLockTimeoutIsTriedAgain() throws SQLException {
    rig.send("r1", row("t", Map.of(), 1));
    rig.drain();
    try (Connection reader = rig.connect()) {
      reader.setAutoCommit(false);
      reader.createStatement().execute("SELECT * FROM db_t");
      rig.send("r1", row("t", Map.of(), 1, "added", "INT32", 5));
      rig.runFor(400);
    }
    rig.runFor(2_000);

    assertThat(rig.query("SELECT added FROM db_t")).containsExactly("5");
  }

  @ParameterizedTest
  @CsvSource({
    "connection.password, wrong, password authentication failed",
    "connection.url, _absent, does not exist",
    "connection.url, ?currentSchema=absent, currentSchema"
  })
  void aBadLoginIsNamedAtValidationAndFailsTheTask(String key, String suffix, String cause) {
    rig.settings.merge(key, suffix, String::concat);

    assertThat(ConnectorTest.errors(rig.settings)).contains(cause);
    assertThatThrownBy(rig::drain).isInstanceOf(ConnectException.class).hasMessageContaining(cause);
  }

  @Test
  void aMissingPasswordIsNoOutage() {
    rig.settings.remove("connection.password");

    assertThat(ConnectorTest.errors(rig.settings)).contains("no password");
  }

  @Test
  void theCopyCanHaveASchemaOfItsOwn() {
    rig.execute("CREATE SCHEMA plant");
    rig.settings.merge("connection.url", "?currentSchema=plant", String::concat);
    rig.send("r1", row("t", Map.of(), 1));
    rig.drain();

    assertThat(rig.query("SELECT time FROM plant.db_t")).containsExactly("1");
  }
}
