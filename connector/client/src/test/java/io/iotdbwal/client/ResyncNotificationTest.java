package io.iotdbwal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResyncNotificationTest {
  private static final String JSON = Events.repairOf("a");

  @ParameterizedTest
  @ValueSource(strings = {"%s", "{\"schema\": {\"type\": \"struct\"}, \"payload\": %s}"})
  void readsEveryFieldWithOrWithoutTheEnvelope(String form) {
    assertThat(ResyncNotification.parse(form.formatted(JSON).getBytes(UTF_8)))
        .isEqualTo(
            new ResyncNotification(
                "r1",
                "COMPLETED",
                "plant",
                "88d4",
                1,
                "root.温度-1",
                "root.温度",
                "repair",
                List.of("gap", "crash"),
                -5L,
                null,
                42,
                "whole_range",
                List.of("a"),
                List.of(),
                List.of(),
                null,
                Instant.parse("2026-01-01T00:00:00Z"),
                null));
  }

  @Test
  void keepsTheValuesOfALaterReleaseAndIgnoresItsFields() {
    String later =
        JSON.replace("COMPLETED", "PAUSED")
            .replace("\"repair\"", "\"handover\"")
            .replace("crash", "new_owner")
            .replace("whole_range", "above_ttl")
            .replace("\"rows\"", "\"chunks\": [{\"n\": 1}], \"rows\"");

    assertThat(ResyncNotification.parse(later))
        .returns("PAUSED", ResyncNotification::type)
        .returns("handover", ResyncNotification::reason)
        .returns(List.of("gap", "new_owner"), ResyncNotification::causes)
        .returns("above_ttl", ResyncNotification::clear)
        .returns(42L, ResyncNotification::rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "id": "r1",  | ''         | no text field 'id'
          "rows": 42   | "rows": "" | no integer field 'rows'
          ["a"]        | "a"        | no list of texts in field 'repaired_gaps'
          ["a"]        | [1]        | no list of texts in field 'repaired_gaps'
          {"id"        | {id        | not JSON
          """)
  void namesWhatIsWrong(String right, String wrong, String problem) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ResyncNotification.parse(JSON.replace(right, wrong)))
        .withMessageContaining(problem);
  }

  @Test
  void aHandoverIsACauseAndItsGapsIdNeedsNoNode() {
    String id = "88d4/root.温度-1/0/0/0/0/0";
    GapEvent gap = GapEvent.parse(Events.json(id).replace("truncated", "handover"));
    ResyncNotification news =
        ResyncNotification.parse(Events.repairOf(id).replace("crash", "handover"));

    assertThat(gap.files().get(0).cause()).isEqualTo("handover");
    assertThat(news.causes()).contains("handover");
    assertThat(news.repairedGaps()).containsExactly(gap.id());
  }

  @Test
  void refusesOtherMessages() {
    for (String other : List.of(Events.json("a"), "", "null", "[]")) {
      assertThatIllegalArgumentException().isThrownBy(() -> ResyncNotification.parse(other));
    }
  }
}
