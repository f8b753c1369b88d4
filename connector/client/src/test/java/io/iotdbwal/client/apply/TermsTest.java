package io.iotdbwal.client.apply;

import static io.iotdbwal.client.apply.Records.insert;
import static io.iotdbwal.client.apply.Records.source;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TermsTest {
  private final Terms terms = new Terms();

  @ParameterizedTest
  @CsvSource({
    "1, 4, false, 5, 2",
    "1,  , false, 5, 2",
    "2,  , false, 5, 2",
    "2, 4, true,  5, 2",
    "2, 5, true,  5, 2",
    "1, 5, true,  5, 2",
    "2, 6, true,  6, 2",
    "1, 6, true,  6, 1"
  })
  void afterTerm5OfNode2(int node, Integer term, boolean admitted, long highest, int itsNode) {
    terms.admit(row("t", source(2, 5, 0)));
    Change change = row("t", source(node, term, 1));

    assertThat(terms.ignores(change)).isEqualTo(!admitted);
    assertThat(terms.admit(change)).isEqualTo(admitted);
    assertThat(terms.highest())
        .isEqualTo(
            Map.of(new Terms.Key("c", "r1", "db", "t"), new Terms.Highest(highest, itsNode)));
  }

  @Test
  void eachTopicRegionAndClusterHasItsOwnHighestTerm() {
    terms.admit(row("t", source(2, 5, 0)));
    String old = source(1, 4, 0);

    assertThat(terms.admit(row("other", old))).isTrue();
    assertThat(terms.admit(row("t", old.replace("r1", "r2")))).isTrue();
    assertThat(terms.admit(row("t", old.replace("'c'", "'d'")))).isTrue();
    assertThat(terms.admit(row("t", old))).isFalse();
  }

  @Test
  void withoutTermsNothingIsIgnoredOrRemembered() {
    assertThat(terms.admit(row("t", source(2, null, 0)))).isTrue();
    assertThat(terms.admit(row("t", source("r1", 0)))).isTrue();
    assertThat(terms.highest()).isEmpty();
  }

  @Test
  void itGoesOnFromWhatWasStored() {
    terms.admit(row("t", source(2, 5, 0)));

    assertThat(new Terms(terms.highest()).admit(row("t", source(1, 4, 0)))).isFalse();
  }

  @Test
  void aTermIsAnInt64() {
    String source = source(1, 7, 0);

    assertThat(row("t", source.replace("7", "1767225600000")).source().term())
        .isEqualTo(1_767_225_600_000L);
    assertThatThrownBy(() -> row("t", source.replace("7", "'7'")))
        .isInstanceOf(MalformedRecordException.class)
        .hasMessageContaining("'term'");
  }

  private static Change row(String table, String source) {
    return insert("'table':'" + table + "','time':1,'values':{}", source);
  }
}
