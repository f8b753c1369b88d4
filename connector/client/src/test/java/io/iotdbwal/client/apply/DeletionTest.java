package io.iotdbwal.client.apply;

import static io.iotdbwal.client.apply.Records.ofPath;
import static io.iotdbwal.client.apply.Records.ofTable;
import static io.iotdbwal.client.apply.Records.tagged;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A deletion covers the cells that the manual says. */
class DeletionTest {
  private static final List<String> ORDER = List.of("line", "unit");

  @ParameterizedTest
  @CsvSource({
    "root.mill.pump1.temp*, `in.bar` in_raw",
    "root.mill.pump*.*_raw, `in.bar` temp temp_in",
    "root.mill.pump1.t*_*n, `in.bar` in_raw temp",
    "root.mill.pump1.`in.bar`, in_raw temp temp_in",
    "root.mill.pump1.`in*`, `in.bar` in_raw temp temp_in",
    "root.*.pump1.temp, `in.bar` in_raw temp_in",
    "root.mill.pump1.*, ''",
    "root.**, ''",
    "root.**.temp_in, `in.bar` in_raw temp",
    "root.mill.*, `in.bar` in_raw temp temp_in",
    "root.mill.p*temp, `in.bar` in_raw temp temp_in",
    "root.mill.pump1.*.*, `in.bar` in_raw temp temp_in",
    "root.mill.pump1.**.temp, `in.bar` in_raw temp temp_in"
  })
  void aPatternCoversTheSeriesThatItMatches(String pattern, String kept) {
    Deletion deletion = ofPath(pattern);
    Device device = Device.ofPath("db", "root.mill.pump1");

    assertThat(
            Stream.of("`in.bar`", "in_raw", "temp", "temp_in")
                .filter(field -> !deletion.covers(device, field)))
        .containsExactly(kept.isEmpty() ? new String[0] : kept.split(" "));
    assertThat(deletion.matches(device, List.of()) && deletion.wholeRows())
        .isEqualTo(kept.isEmpty());
  }

  @Test
  void aNullTagAnEmptyOneAndTheWordNullDiffer() {
    List<Device> devices = List.of(tagged(), tagged("line", ""), tagged("line", "null"));

    assertThat(matching("{'tag':1,'is':'null'}", devices)).containsExactly(devices.get(0));
    assertThat(matching("{'tag':1,'is':'equal','value':''}", devices))
        .containsExactly(devices.get(1));
    assertThat(matching("{'tag':1,'is':'equal','value':'null'}", devices))
        .containsExactly(devices.get(2));
    assertThat(matching("{'tag':1,'is':'not_null'}", devices)).isEqualTo(devices.subList(1, 3));
    assertThat(matching("", devices)).isEqualTo(devices);
  }

  @Test
  void theLastTagLeavesOutDevicesWithLaterTagsEvenUnknownOnes() {
    Deletion deletion = ofTable("'match':[{'tag':1,'is':'equal','value':'a'}],'last_tag':1");

    assertThat(deletion.matches(tagged("line", "a"), ORDER)).isTrue();
    assertThat(deletion.matches(tagged("line", "a", "unit", null), ORDER)).isTrue();
    assertThat(deletion.matches(tagged("line", "a", "unit", ""), ORDER)).isFalse();
    assertThat(deletion.matches(tagged("line", "a", "added", "x"), ORDER)).isFalse();
    assertThat(ofTable("'match':[],'last_tag':0").matches(tagged(), List.of())).isTrue();
    assertThat(ofTable("'match':[],'last_tag':0").matches(tagged("a", "b"), List.of())).isFalse();
  }

  @Test
  void aNameInTheRecordWinsOverTheOrder() {
    Deletion named =
        ofTable("'match':[{'tag':1,'name':'unit','is':'equal','value':'a'}],'last_tag':1");

    assertThat(named.needsTagOrder()).isFalse();
    assertThat(named.matches(tagged("unit", "a"), List.of())).isTrue();
    assertThat(named.matches(tagged("unit", "a"), ORDER)).isTrue();
    assertThat(named.matches(tagged("line", "a"), ORDER)).isFalse();
  }

  @Test
  void aTagThatNothingNamesIsAnErrorWhateverTheDevice() {
    Deletion deletion = ofTable("'match':[{'tag':1,'is':'null'},{'tag':3,'is':'null'}]");

    assertThat(deletion.needsTagOrder()).isTrue();
    assertThatThrownBy(() -> deletion.matches(tagged("line", "a"), ORDER))
        .isInstanceOf(UnknownTagException.class)
        .hasMessageContaining("db.t needs the name of tag 3", "[line, unit]");
  }

  @Test
  void columnsLimitTheFields() {
    Deletion deletion = ofTable("'match':[],'columns':['rpm'],'from':-5");

    assertThat(deletion.wholeRows()).isFalse();
    assertThat(deletion.covers(tagged(), "rpm")).isTrue();
    assertThat(deletion.covers(tagged(), "temp")).isFalse();
    assertThat(List.of(deletion.from(), deletion.to())).containsExactly(-5L, Long.MAX_VALUE);
    assertThat(ofTable("'match':[]").wholeRows()).isTrue();
  }

  @Test
  void otherDatabasesTablesAndModelsAreLeftAlone() {
    assertThat(ofTable("'match':[]").matches(Device.ofTable("db", "u", Map.of()), ORDER)).isFalse();
    assertThat(ofTable("'match':[]").matches(Device.ofTable("e", "t", Map.of()), ORDER)).isFalse();
    assertThat(ofTable("'match':[]").matches(Device.ofPath("db", "t"), ORDER)).isFalse();
    assertThat(ofPath("root.**").matches(Device.ofPath("e", "root.e.d"), ORDER)).isFalse();
    assertThat(ofPath("root.**").matches(tagged(), ORDER)).isFalse();
  }

  private static List<Device> matching(String conditions, List<Device> devices) {
    Deletion deletion = ofTable("'match':[" + conditions + "]");
    return devices.stream().filter(device -> deletion.matches(device, ORDER)).toList();
  }
}
