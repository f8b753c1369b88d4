package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.servers.JsonText;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The copy reads a delete's patterns as the manual says. */
class ReplicaTest {
  @ParameterizedTest
  @CsvSource({
    "root.mill.pump1.temp*, `in.bar` in_raw",
    "root.mill.pump*.*_raw, `in.bar` temp temp_in",
    "root.mill.pump1.t*_*n, `in.bar` in_raw temp",
    "root.mill.pump1.`in.bar`, in_raw temp temp_in",
    "root.*.pump1.temp, `in.bar` in_raw temp_in",
    "root.mill.pump1.*, ''",
    "root.**, ''",
    "root.**.temp_in, `in.bar` in_raw temp",
    "root.mill.*, `in.bar` in_raw temp temp_in",
    "root.mill.p*temp, `in.bar` in_raw temp temp_in",
    "root.mill.pump1.*.*, `in.bar` in_raw temp temp_in",
    "root.mill.pump1.**.temp, `in.bar` in_raw temp temp_in"
  })
  void aPatternRemovesTheSeriesThatItMatches(String pattern, String kept) {
    Replica replica = new Replica();
    replica.apply(
        JsonText.parse(
            """
            {"op": "insert", "device": "root.mill.pump1", "time": 1,
             "values": {"temp": 1, "temp_in": 2, "in_raw": 3, "`in.bar`": 4}}
            """));

    replica.apply(
        JsonText.parse("{\"op\": \"delete\", \"delete\": [{\"paths\": [\"" + pattern + "\"]}]}"));

    assertThat(replica.cells().keySet().stream().map(Replica.Cell::column).sorted())
        .containsExactly(kept.isEmpty() ? new String[0] : kept.split(" "));
  }

  @Test
  void aDeleteLeavesOtherRegionsAlone() {
    Replica replica = new Replica();
    for (String region : List.of("a", "b")) {
      replica.apply(
          JsonText.parse(
              """
              {"op": "insert", "source": {"region": "%s"}, "device": "root.mill.%s", "time": 1,
               "values": {"temp": 1}}
              """
                  .formatted(region, region)));
    }

    replica.apply(
        JsonText.parse(
            """
            {"op": "delete", "source": {"region": "a"}, "delete": [{"paths": ["root.mill.**"]}]}
            """));

    assertThat(replica.cells())
        .containsOnlyKeys(new Replica.Cell(List.of("root.mill.b"), 1, "temp"));
  }
}
