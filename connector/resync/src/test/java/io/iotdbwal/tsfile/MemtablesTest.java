package io.iotdbwal.tsfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.change.DeviceId;
import io.iotdbwal.change.Insert;
import io.iotdbwal.change.TreeDelete;
import io.iotdbwal.testing.State;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class MemtablesTest {
  private static final DeviceId A = DeviceId.ofPath("root.sg.a");

  private final Region region = new Region("root.sg");

  private List<String> values(RowKey from, Memtables memtables) throws IOException {
    return region.cells(Region.drain(region.merge(from, memtables))).stream()
        .map(State.Cell::value)
        .toList();
  }

  @Test
  void overBudgetItDropsTheHighestDevicesAndThenTheLatestTimes() throws IOException {
    region.log(1, Rows.of("root.sg.b", 0, -1));
    Memtables memtables = region.memtables(null, 20_000);
    List<RowKey> ends = new ArrayList<>();

    for (long time = 4999; time >= 0; time--) {
      memtables.insert(1, Rows.of(A.target(), time, time));
      assertThat(memtables.bytes()).isLessThanOrEqualTo(20_000);
      if (memtables.end() != null && !ends.contains(memtables.end())) {
        ends.add(memtables.end());
      }
    }

    assertThat(ends.remove(0)).isEqualTo(new RowKey(DeviceId.ofPath("root.sg.b"), Long.MIN_VALUE));
    assertThat(ends)
        .allMatch(end -> end.device().equals(A))
        .map(RowKey::time)
        .isSortedAccordingTo(Comparator.reverseOrder());
    assertThat(values(null, memtables))
        .hasSizeGreaterThan(300)
        .isEqualTo(LongStream.range(0, memtables.end().time()).mapToObj(Long::toString).toList());
  }

  @Test
  void overwritesOfOneCellNeedNoMoreRoom() throws IOException {
    LongStream.range(0, 5000)
        .forEach(value -> region.log(1, Rows.of(A.target(), value % 2, value)));

    Memtables memtables = region.memtables(null, 5000);

    assertThat(memtables.end()).isNull();
    assertThat(values(null, memtables)).containsExactly("4998", "4999");
  }

  @Test
  void retainFreesTheOthers() throws IOException {
    Memtables memtables =
        region
            .log(1, Rows.of(A.target(), 1, 1))
            .log(2, Rows.of(A.target(), 1, 2))
            .memtables(null, 9999);

    memtables.retain(id -> id == 1);
    assertThat(values(null, memtables)).containsExactly("1");

    memtables.retain(id -> false);
    assertThat(memtables.bytes()).isZero();
  }

  @Test
  void takesMoreEntriesBetweenMerges() throws IOException {
    Memtables memtables =
        region
            .log(1, Rows.of(A.target(), 3, 3))
            .log(1, Rows.of(A.target(), 1, 1))
            .memtables(null, 9999);
    List<Insert> earlier = Region.drain(region.merge(null, memtables));

    memtables.delete(new TreeDelete("root.**", 2, 3));
    memtables.insert(1, Rows.of(A.target(), 2, 2));

    assertThat(values(new RowKey(A, 2), memtables)).containsExactly("2");
    assertThat(region.cells(earlier)).map(State.Cell::value).containsExactly("1", "3");
  }

  @Test
  void mergeThatStartsBeyondTheEndStaysWhereItIs() throws IOException {
    Memtables memtables =
        region
            .log(1, Rows.of(A.target(), 1, 1))
            .log(1, Rows.of(A.target(), 2, 2))
            .memtables(null, 0);
    MergedRows rows = region.merge(new RowKey(A, 7), memtables);

    assertThat(memtables.end()).isEqualTo(new RowKey(A, 2));
    assertThat(Region.drain(rows)).isEmpty();
    assertThat(rows.resumeAt()).isEqualTo(new RowKey(A, 7));
  }

  @Test
  void mergeCannotStartBeforeTheMemtablesDo() {
    Memtables memtables = region.memtables(new RowKey(A, 5), 9999);

    assertThatThrownBy(() -> region.merge(new RowKey(A, 4), memtables))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void manyDeletesMeetOnlyTheRowsBeforeThem() throws IOException {
    int devices = 10_000;
    for (int i = 0; i < devices; i++) {
      region.log(1, Rows.of("root.sg.d" + i, 1, -1));
    }
    for (int i = 0; i < devices; i++) {
      region.log(1, new TreeDelete("root.sg.d" + i + ".**", 0, 5));
      if (i % 2 == 0) {
        region.log(1, Rows.of("root.sg.d" + i, 2, 2));
      }
    }

    assertThat(values(null, region.memtables(null, Long.MAX_VALUE)))
        .hasSize(devices / 2)
        .containsOnly("2");
  }

  @Test
  void deleteMeetsManyRowsThatCameOutOfOrder() throws IOException {
    LongStream.range(0, 3000).forEach(i -> region.log(1, Rows.of(A.target(), 2999 - i, 2999 - i)));
    region.log(1, new TreeDelete("root.sg.a.s", 1, 2998));

    assertThat(values(null, region.memtables(null, Long.MAX_VALUE))).containsExactly("0", "2999");
  }
}
