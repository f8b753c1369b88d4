package io.iotdbwal.connect.record;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.client.apply.ChangeParser;
import io.iotdbwal.client.apply.Copy;
import io.iotdbwal.testing.Corpus;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Deletes with {@code not_null} and {@code last_tag}, which ApplyRulesIT's server cannot make. */
class AppliedCorpusTest {
  private static final long START = 1_707_955_300_000L;

  @ParameterizedTest
  @ValueSource(strings = {"row", "point", "tablet"})
  void theCopyHasWhatTheStatementsLeft(String format) throws Exception {
    Copy copy = Copy.forRegionKeys((database, table) -> List.of("duct8", "crane7"));
    ChangeParser parser = new ChangeParser();

    Published.of(Corpus.dataNode("iotdb-2.0.12/table-predicates"), "record.format=" + format)
        .forEach(record -> copy.apply(parser.parse(Published.bytes(Published.PLAIN, record))));

    Map<String, List<Long>> seconds = new TreeMap<>();
    copy.devices()
        .forEach(
            device ->
                seconds.put(
                    device.tags().toString(),
                    copy.rows(device).keySet().stream().map(t -> (t - START) / 1000).toList()));
    // Second 0 went where crane7 is not null, second 2 where duct8 is also d1, and seconds 4 and 6
    // by an attribute of the first two devices. The last device came after the deletes.
    assertThat(seconds)
        .isEqualTo(
            Map.of(
                "{crane7=c1, duct8=d1}", List.of(8L, 10L, 12L, 14L),
                "{crane7=c2, duct8=d1}", List.of(8L, 10L, 12L, 14L),
                "{crane7=c1}", List.of(2L, 4L, 6L, 8L, 10L, 12L, 14L),
                "{duct8=d2}", List.of(0L, 2L, 4L, 6L, 8L, 10L, 12L, 14L),
                "{}", List.of(0L, 2L, 4L, 6L, 8L, 10L, 12L, 14L),
                "{crane7=c1, duct8=d2}", List.of(0L)));
  }
}
