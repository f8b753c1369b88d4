package io.iotdbwal.client.apply;

import static io.iotdbwal.client.apply.Records.delete;
import static io.iotdbwal.client.apply.Records.insert;
import static io.iotdbwal.client.apply.Records.source;
import static io.iotdbwal.client.apply.Records.tagged;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A copy across a handover, and across a switch to owners. */
class HandoverTest {
  private static final String NAMELESS = "'match':[{'tag':1,'is':'null'}]";

  private Copy copy = Copy.forRegionKeys(TagOrder.UNKNOWN);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anOwnerOverwritesAndDeletesWhatAnyNodeSentOfItsRegion(boolean deviceKeys) {
    use(deviceKeys);
    write(source(1, null, 90), "[1,2,3]", "'a':[1,1,1],'b':[1,1,1]");
    write(source(3, null, 90), "[1,2,3]", "'a':[1,1,1]");
    write(source(1, 4, 91), "[1,2]", "'c':[4,4]");
    write(source("r2", 0), "[2]", "'d':[0]");
    write(source(2, 5, 0), "[1]", "'a':[5]");
    remove(source(2, 5, 1), "'match':[],'from':2,'to':2");

    assertThat(copy.rows(tagged()))
        .isEqualTo(
            Map.of(
                1L, Map.of("a", 5L, "b", 1L, "c", 4L),
                2L, Map.of("d", 0L),
                3L, Map.of("a", 1L, "b", 1L)));
    assertThat(copy.origins(tagged(), 1)).containsExactly(new Origin("c", 2, "r1"));
    assertThat(copy.origins(tagged(), 3)).containsExactly(new Origin("c", 3, "r1"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void lateChangesOfAnOldOwnerOrWithoutATermUndoNothing(boolean deviceKeys) {
    use(deviceKeys);
    remove(source(2, 5, 0), "'match':[]");
    write(source(2, 5, 1), "[1]", "'a':[5]");
    for (String late : new String[] {source(1, 4, 90), source(2, null, 90)}) {
      write(late, "[1,2]", "'a':[4,4],'b':[4,4]");
      assertThat(copy.rows(tagged())).isEqualTo(Map.of(1L, Map.of("a", 5L)));
      remove(late, "'match':[]");
      assertThat(copy.rows(tagged())).isEqualTo(Map.of(1L, Map.of("a", 5L)));
    }
  }

  @Test
  void underDeviceKeysALateInsertFillsOnlyWhatNoNewerTermHasWritten() {
    use(true);
    write(source(2, 5, 0), "[1]", "'a':[5]");
    write(source(1, 4, 90), "[1,2]", "'a':[4,4],'b':[4,4]");
    write(source(3, null, 90), "[1]", "'a':[0],'b':[0],'c':[0]");

    assertThat(copy.rows(tagged()))
        .isEqualTo(Map.of(1L, Map.of("a", 5L, "b", 4L, "c", 0L), 2L, Map.of("a", 4L, "b", 4L)));
    assertThat(copy.origins(tagged(), 1)).containsExactly(new Origin("c", 2, "r1"));

    remove(source(1, 4, 91), "'match':[]");
    assertThat(copy.rows(tagged())).isEqualTo(Map.of(1L, Map.of("a", 5L)));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLateInsertLeavesTheNewOwnersAttributesAlone(boolean deviceKeys) {
    use(deviceKeys);
    String row = "'table':'t','time':1,'values':{},'attributes':";
    copy.apply(insert(row + "{'a':'new','b':null}", source(2, 5, 0)));
    copy.apply(insert(row + "{'a':'old','b':'old'}", source(1, 4, 90)));
    assertThat(copy.attributes(tagged())).isEqualTo(Map.of("a", "new"));

    copy.apply(insert(row + "{'a':'other'}", source(1, 1, 0).replace("r1", "r2")));
    assertThat(copy.attributes(tagged())).isEqualTo(Map.of("a", "other"));
  }

  @Test
  void underRegionKeysTheOwnersOwnLowerTermCounts() {
    write(source(2, 6, 0), "[1]", "'a':[6]");
    write(source(2, 5, 1), "[1]", "'a':[5]");

    assertThat(copy.rows(tagged())).isEqualTo(Map.of(1L, Map.of("a", 5L)));
  }

  @Test
  void aDeleteThatFailsRaisesNoTermAndAnIgnoredOneNeedsNoNames() {
    write(source(1, 4, 0), "[1]", "'a':[4]");
    assertThatThrownBy(() -> remove(source(2, 5, 0), NAMELESS))
        .isInstanceOf(UnknownTagException.class);
    write(source(1, 4, 1), "[2]", "'a':[4]");
    write(source(2, 5, 0), "[3]", "'a':[5]");
    remove(source(1, 4, 2), NAMELESS);

    assertThat(copy.rows(tagged())).containsOnlyKeys(1L, 2L, 3L);
  }

  private void use(boolean deviceKeys) {
    copy = deviceKeys ? Copy.forDeviceKeys(TagOrder.UNKNOWN) : copy;
  }

  private void write(String source, String times, String values) {
    copy.apply(insert("'table':'t','time':" + times + ",'values':{" + values + "}", source));
  }

  private void remove(String source, String alternative) {
    copy.apply(delete("'table':'t','delete':[{" + alternative + "}]", source));
  }
}
