package io.iotdbwal.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.testing.servers.Checkout;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.util.Map;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectorTest {
  private final IoTDBJdbcSinkConnector connector = new IoTDBJdbcSinkConnector();

  static String errors(Map<String, String> settings) {
    return String.join(
        "\n",
        new IoTDBJdbcSinkConnector()
            .validate(settings).configValues().stream()
                .flatMap(value -> value.errorMessages().stream())
                .toList());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "jdbc:mysql://127.0.0.1/db?password=secret",
        "postgresql://127.0.0.1/db",
        "jdbc:postgresql://user:secret@127.0.0.1/db",
        "jdbc:postgresql://127.0.0.1:5432?password=secret",
        "jdbc:postgresql://127.0.0.1/db/?password=secret",
        "jdbc:postgresql://127.0.0.1:5432;password=secret/db",
        "jdbc:postgresql://127.0.0.1/db?password=secret%",
        "jdbc:duckdb:",
        "jdbc:duckdb::memory:"
      })
  void aUrlThatCannotKeepACopyIsRefusedWithoutBeingRepeated(String url) {
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    StreamHandler handler = new StreamHandler(log, new SimpleFormatter());
    Logger driver = Logger.getLogger("org.postgresql");
    driver.addHandler(handler);
    String errors = errors(Map.of("connection.url", url));
    driver.removeHandler(handler);
    handler.close();

    assertThat(errors + log)
        .contains("jdbc:postgresql://HOST:PORT/DATABASE or jdbc:duckdb:FILE")
        .doesNotContain("secret");
  }

  @ParameterizedTest
  @CsvSource({
    "errors.tolerance, all, would not be exact",
    "tag.order.pump, line, <database>.<table>",
    "tag.order.db.pump, 'line,,unit', List each tag once",
    "tag.order.db.pump, 'line,line', List each tag once",
    "batch.max.bytes, 0, at least 1"
  })
  void aBadSettingIsNamed(String key, String value, String advice) {
    assertThat(errors(Map.of("connection.url", "jdbc:duckdb:copy.duckdb", key, value)))
        .contains(key, advice);
  }

  @Test
  void aMissingUrlIsNamed() {
    assertThat(errors(Map.of())).contains("connection.url");
  }

  @Test
  void thereIsOneTaskAndItsOffsetsAreNotTheGroups() {
    connector.start(Map.of("connection.url", "jdbc:duckdb:copy.duckdb"));

    assertThat(connector.taskConfigs(4)).hasSize(1);
    assertThatThrownBy(() -> connector.alterOffsets(Map.of(), Map.of()))
        .hasMessageContaining("iotdb_offsets");
  }

  @Test
  void theManualHasEverySettingWithItsDefault() throws Exception {
    String manual = Files.readString(Checkout.root().resolve("docs/sink.md"));
    SinkConfig.definition()
        .names()
        .forEach(key -> assertThat(manual).contains("| `" + key + "` |"));
    SinkConfig.definition()
        .defaultValues()
        .forEach(
            (key, value) ->
                assertThat(manual)
                    .contains("| `" + key + "` |" + (value == null ? "" : " `" + value + "` |")));
  }
}
