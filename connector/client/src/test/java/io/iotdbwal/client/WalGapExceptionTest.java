package io.iotdbwal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.client.GapEvent.FileDetail;
import io.iotdbwal.client.GapEvent.Totals;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullAndEmptySource;
import org.junit.jupiter.params.provider.ValueSource;

class WalGapExceptionTest {
  private static final String JSON = Events.json("a");
  private static final GapEvent EVENT =
      new GapEvent(
          "a",
          "critical",
          "plant",
          "88d4",
          1,
          "root.温度-1",
          "root.温度",
          Instant.parse("2026-01-01T00:00:00Z"),
          2,
          3,
          true,
          12L,
          new Totals(4, 5, 13),
          List.of(
              new FileDetail(
                  "truncated", "/wal/_3-40-1.wal", 3L, 40L, 57L, 9L, 11L, 2L, "EOFException"),
              new FileDetail("missing", null, null, null, null, null, null, null, null)));

  @Test
  void parsesEveryFieldFromTextAndFromBytes() {
    assertThat(of(JSON).event()).contains(EVENT);
    assertThat(of(JSON.getBytes(UTF_8)).event()).contains(EVENT);
    assertThat(of(JSON).text()).isEqualTo(JSON);
  }

  @Test
  void givesThePositionsOfTheLoss() {
    String positions =
        """
        {"start": {"epoch": 1, "file": 3, "entry": 9, "row": 5, "column": 7},
         "end": {"epoch": 2, "file": 0, "entry": 0, "row": 0, "column": 0},
        """;
    WalGapException gap = of(positions + JSON.substring(1));

    assertThat(gap.event()).contains(EVENT);
    assertThat(gap.start()).isEqualTo(new WalPosition(1, 3, 9, 5, 7));
    assertThat(gap.end()).isEqualTo(new WalPosition(2, 0, 0, 0, 0));
    assertThat(gap.eventsLost()).isFalse();
  }

  @Test
  void anOlderConnectorsEventHasNoPositions() {
    assertThat(of(JSON).start()).isNull();
    assertThat(of(JSON).end()).isNull();
  }

  @Test
  void positionsAreOrderedFromTheEpochToTheColumn() {
    List<WalPosition> rising =
        List.of(
            new WalPosition(0, 0, 0, 0, 8),
            new WalPosition(0, 0, 0, 0, 9),
            new WalPosition(0, 0, 0, 1, 0),
            new WalPosition(0, 0, 1, 0, 0),
            new WalPosition(0, 1, 0, 0, 0),
            new WalPosition(1, 0, 0, 0, 0));
    for (int i = 1; i < rising.size(); i++) {
      assertThat(rising.get(i)).isGreaterThan(rising.get(i - 1));
    }
  }

  @Test
  void opensTheSchemaEnvelope() {
    String enveloped = "{\"schema\": {\"type\": \"struct\"}, \"payload\": " + JSON + "}";
    assertThat(of(enveloped).event()).contains(EVENT);
  }

  @Test
  void toleratesUnknownFieldsAtEveryLevel() {
    assertThat(of(JSON.replace("{", "{\"later\": [{\"x\": 1}], ")).event()).contains(EVENT);
  }

  @Test
  void leavesAnUnknownIndexGapNull() {
    String json = JSON.replace("\"search_index_gap\": 12", "\"search_index_gap\": null");
    assertThat(of(json).event().orElseThrow().searchIndexGap()).isNull();
  }

  @Test
  void messageNeverPassesALowerBoundOffAsACount() {
    assertThat(of(JSON))
        .hasMessage(
            "WAL gap in region root.温度-1 of node 1, connector plant: truncated, missing;"
                + " files skipped: 2, entries lost: at least 3");
    assertThat(of(JSON.replace("\"known_entries\": 3", "\"known_entries\": 0")))
        .hasMessageEndingWith("entries lost: unknown");
    assertThat(of(JSON.replace("true", "false"))).hasMessageEndingWith("entries lost: 3");
  }

  @ParameterizedTest
  @NullAndEmptySource
  @ValueSource(
      strings = {
        "null",
        "[]",
        "7",
        "{}",
        "{\"id\": ",
        "\0\0\0\0\1avro",
        "{\"schema\": null, \"payload\": null}"
      })
  void keepsAnUnparsableMessageAndSaysWhereItIs(String text) {
    WalGapException gap = of(text);
    assertThat(gap.event()).isEmpty();
    assertThat(gap.text()).isEqualTo(text == null ? "" : text);
    assertThat(gap)
        .hasMessageContaining("offset 7 of iotdb-gaps-2")
        .hasCauseInstanceOf(IllegalArgumentException.class);
  }

  private static WalGapException of(Object value) {
    return WalGapException.of(new ConsumerRecord<>("iotdb-gaps", 2, 7, null, value));
  }
}
