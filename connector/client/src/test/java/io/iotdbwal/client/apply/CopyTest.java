package io.iotdbwal.client.apply;

import static io.iotdbwal.client.apply.Records.delete;
import static io.iotdbwal.client.apply.Records.insert;
import static io.iotdbwal.client.apply.Records.source;
import static io.iotdbwal.client.apply.Records.tagged;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CopyTest {
  private static final Device PUMP = Device.ofPath("db", "root.mill.pump");
  private static final String ALL = "'delete':[{'paths':['root.mill.**']}]";

  private final List<String> order = new ArrayList<>(List.of("line", "unit"));
  private Copy copy = Copy.forRegionKeys((database, table) -> order);

  @Test
  void aNullFieldLeavesItsCellAloneAndMakesNoRowInATree() {
    pump("r1", 0, 1, "'a':1,'b':1");
    pump("r1", 1, 1, "'a':null,'b':2");
    pump("r1", 2, 2, "'a':null");

    assertThat(copy.rows(PUMP)).isEqualTo(Map.of(1L, Map.of("a", 1L, "b", 2L)));
  }

  @Test
  void aTablesRowOutlivesItsCellsAndATreesDoesNot() {
    pump("r1", 0, 1, "'a':1");
    row(1, "'time':[1,2],'values':{'a':[1,null]}");
    copy.apply(delete("'delete':[{'paths':['root.mill.pump.a']}]", source("r1", 2)));
    deleteRows(3, "{'match':[],'columns':['a']}");

    assertThat(copy.devices()).containsExactly(tagged());
    assertThat(copy.rows(tagged())).isEqualTo(Map.of(1L, Map.of(), 2L, Map.of()));
    deleteRows(4, "{'match':[],'from':2,'to':2},{'match':[],'from':1,'to':0}");
    assertThat(copy.rows(tagged())).containsOnlyKeys(1L);
  }

  @Test
  void attributesBelongToTheDeviceAndANullClearsOne() {
    row(0, "'time':5,'attributes':{'a':'1','b':'1','c':'1'},'values':{}");
    row(1, "'time':1,'attributes':{'a':'2','b':null},'values':{}");
    deleteRows(2, "{'match':[]}");

    assertThat(copy.devices()).isEmpty();
    assertThat(copy.attributes(tagged())).isEqualTo(Map.of("a", "2", "c", "1"));
    assertThat(copy.attributes(tagged("line", "a"))).isEmpty();
  }

  @Test
  void aDeleteLeavesOtherRegionsNodesAndClustersAlone() {
    pump("r1", 0, 1, "'a':1");
    pump("r2", 0, 2, "'a':2");

    copy.apply(delete(ALL, source("r2", 1).replace("'node':1", "'node':2")));
    copy.apply(delete(ALL, source("r2", 1).replace("'c'", "'other'")));
    copy.apply(delete(ALL, source("r1", 1)));

    assertThat(copy.rows(PUMP)).isEqualTo(Map.of(2L, Map.of("a", 2L)));
    assertThat(copy.origins(PUMP, 1)).isEmpty();
    assertThat(copy.origins(PUMP, 2)).containsExactly(new Origin("c", 1, "r2"));
  }

  @Test
  void ofSeveralOriginsTheValueThatWasAppliedLastCounts() {
    pump("r1", 0, 1, "'a':1,'b':1,'c':1");
    pump("r2", 0, 1, "'a':2,'b':2");
    pump("r1", 1, 1, "'a':3");

    assertThat(copy.rows(PUMP)).isEqualTo(Map.of(1L, Map.of("a", 3L, "b", 2L, "c", 1L)));
    assertThat(copy.origins(PUMP, 1)).hasSize(2);
  }

  @Test
  void underRegionKeysPositionsDoNotCount() {
    pump("r1", 9, 1, "'a':1");
    copy.apply(delete(ALL, source("r1", 5)));
    pump("r1", 1, 2, "'a':2");

    assertThat(copy.rows(PUMP)).containsOnlyKeys(2L);
  }

  @Test
  void aDeleteWithAnUnknownTagChangesNothing() {
    row(0, "'time':1,'values':{'a':1}");

    assertThatThrownBy(() -> deleteRows(1, "{'match':[]},{'match':[{'tag':3,'is':'null'}]}"))
        .isInstanceOf(UnknownTagException.class);
    assertThat(copy.rows(tagged())).containsOnlyKeys(1L);
  }

  @Test
  void aDeleteNeedsNoTagNamesIfItsOriginHasNoRowOfTheTable() {
    copy = Copy.forRegionKeys(TagOrder.UNKNOWN);
    String unnamed = "{'match':[{'tag':1,'is':'null'}]}";
    copy.apply(insert("'table':'t','time':1,'values':{'a':1}", source("r2", 0)));
    copy.apply(insert("'table':'other','time':1,'values':{'a':1}", source("r1", 0)));
    deleteRows(1, unnamed);
    row(2, "'time':2,'values':{'a':1}");
    assertThatThrownBy(() -> deleteRows(3, unnamed)).isInstanceOf(UnknownTagException.class);

    deleteRows(4, "{'match':[]}");
    deleteRows(5, unnamed);

    assertThat(copy.rows(tagged())).containsOnlyKeys(1L);
  }

  @Test
  void underDeviceKeysItNeedsThemForTheRowsThatAreStillToCome() {
    copy = Copy.forDeviceKeys(TagOrder.UNKNOWN);

    assertThatThrownBy(() -> deleteRows(1, "{'match':[{'tag':1,'is':'null'}]}"))
        .isInstanceOf(UnknownTagException.class);
  }

  @Test
  void aKeptDeleteKeepsItsTagNamesWhenTheTableIsCreatedAnew() {
    copy = Copy.forDeviceKeys((database, table) -> order);
    deleteRows(5, "{'match':[{'tag':2,'is':'equal','value':'a'}],'last_tag':2}");
    order.clear();

    row(1, "'time':1,'tags':{'line':'x','unit':'a'},'values':{'a':1}");
    row(2, "'time':1,'tags':{'line':'a'},'values':{'a':1}");

    assertThat(copy.devices()).containsExactly(tagged("line", "a"));
  }

  private void pump(String region, long entry, long time, String values) {
    copy.apply(
        insert(
            "'device':'root.mill.pump','time':%d,'values':{%s}".formatted(time, values),
            source(region, entry)));
  }

  private void row(long entry, String fields) {
    copy.apply(insert("'table':'t'," + fields, source("r1", entry)));
  }

  private void deleteRows(long entry, String alternatives) {
    copy.apply(delete("'table':'t','delete':[" + alternatives + "]", source("r1", entry)));
  }
}
