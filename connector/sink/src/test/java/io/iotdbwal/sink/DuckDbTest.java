package io.iotdbwal.sink;

import static io.iotdbwal.sink.Records.definition;
import static io.iotdbwal.sink.Records.delete;
import static io.iotdbwal.sink.Records.row;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The sink shares DuckDB's file with readers. */
class DuckDbTest extends OnDatabase {
  @Test
  void theSinkWaitsForAReaderAndThenGoesOn() throws SQLException {
    rig.send("r1", row("t", Map.of(), 1));
    rig.runFor(2_000);
    try (Connection reader = read()) {
      rig.send("r1", row("t", Map.of(), 2));
      rig.runFor(60_000);
    }
    rig.runFor(11_000);

    assertThat(rig.query("SELECT time FROM db_t ORDER BY 1")).containsExactly("1", "2");
  }

  @Test
  void aFrequentReaderDoesNotKeepADeleteWaiting() {
    rig.sendTo("schema", definition("t", 1, "line"));
    rig.send("r1", row("t", Map.of("line", "a"), 1));
    rig.send("r1", delete("t", "{'match':[{'tag':1,'is':'not_null'}]}"));
    rig.drain();
    int refusals = 0;
    for (int i = 0; i < 400; i++) {
      try (Connection reader = read()) {
        rig.runFor(2_000);
      } catch (SQLException locked) {
        refusals++;
        rig.poll();
      }
    }

    assertThat(refusals).isBetween(1, 399);
    assertThat(rig.query("SELECT * FROM db_t")).isEmpty();
  }

  private Connection read() throws SQLException {
    return DriverManager.getConnection(
        rig.settings.get("connection.url") + ";access_mode=READ_ONLY");
  }
}
