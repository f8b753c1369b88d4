package io.iotdbwal.sink;

import static io.iotdbwal.sink.Records.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.iotdbwal.testing.servers.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
