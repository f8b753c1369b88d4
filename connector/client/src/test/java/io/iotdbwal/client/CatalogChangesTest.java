package io.iotdbwal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Parses the manual's examples, which the connector's tests compare with what it sends. */
class CatalogChangesTest {
  private static final Instant READ_AT = Instant.parse("2026-01-01T00:00:00Z");

  private final String tableKey;
  private final String table;
  private final String deviceKey;
  private final String device;

  CatalogChangesTest() throws IOException {
    List<String> examples =
        Pattern.compile("(?s)```json\n(.*?)\n```")
            .matcher(
                Files.readString(Path.of(System.getProperty("iotdbwal.root"), "docs/schema.md")))
            .results()
            .map(found -> found.group(1))
            .toList();
    tableKey = examples.get(0);
    table = examples.get(1);
    deviceKey = examples.get(2);
    device = examples.get(3);
  }

  @Test
  void aTable() {
    SchemaChange change = SchemaChange.parse(tableKey.getBytes(UTF_8), table.getBytes(UTF_8));

    assertThat(change)
        .isEqualTo(SchemaChange.parse(tableKey, enveloped(table)))
        .isEqualTo(
            new SchemaChange(
                false,
                "table",
                "c",
                "plant",
                "pump",
                null,
                null,
                change.columns(),
                3_600_000L,
                false,
                READ_AT));
    assertThat(change.columns())
        .hasSize(4)
        .endsWith(new SchemaChange.Column("rpm", "INT32", "field"));
    assertThat(change.tags()).containsExactly("line");
  }

  @Test
  void aDevice() {
    Map<String, String> tags = Map.of("line", "a");
    String truncated = device.replace("{\"maker\": \"acme\"}", "null").replace("false", "true");

    assertThat(DeviceChange.parse(deviceKey.getBytes(UTF_8), device.getBytes(UTF_8)))
        .isEqualTo(
            new DeviceChange(
                false, "c", "plant", "pump", tags, Map.of("maker", "acme"), false, READ_AT));
    assertThat(DeviceChange.parse(deviceKey, truncated))
        .isEqualTo(new DeviceChange(false, "c", "plant", "pump", tags, Map.of(), true, READ_AT));
    assertThat(DeviceChange.parse(deviceKey, device.replace("upsert", "drop")).dropped()).isTrue();
  }

  @Test
  void aTombstoneIsADropUnderEveryKeyConverter() {
    String quoted = new TextNode(deviceKey).toString();

    assertThat(List.of(deviceKey, quoted, enveloped(quoted)))
        .map(key -> DeviceChange.parse(key, null))
        .containsOnly(
            new DeviceChange(
                true, "c", "plant", "pump", Map.of("line", "a"), Map.of(), false, null));
    assertThat(SchemaChange.parse(tableKey, null))
        .isEqualTo(
            new SchemaChange(
                true, "table", "c", "plant", "pump", null, null, List.of(), null, false, null));
  }

  @ParameterizedTest
  @CsvSource({
    "upsert, insert, 'op'",
    "columns, x, 'columns'",
    "category, x, 'category'",
    "{, x, JSON"
  })
  void aWrongSchemaRecordIsRefused(String text, String replacement, String problem) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SchemaChange.parse(tableKey, table.replace(text, replacement)))
        .withMessageContaining(problem);
  }

  @Test
  void neitherTopicIsTakenForTheOtherAndMissingAttributesAreNotTakenForNone() {
    assertThatIllegalArgumentException().isThrownBy(() -> SchemaChange.parse(deviceKey, device));
    assertThatIllegalArgumentException().isThrownBy(() -> DeviceChange.parse(tableKey, null));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> DeviceChange.parse(deviceKey, device.replace("attributes", "x")));
  }

  private static String enveloped(String payload) {
    return "{\"schema\": {}, \"payload\": " + payload + "}";
  }
}
