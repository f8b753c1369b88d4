package io.iotdbwal.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.client.apply.Device;
import io.iotdbwal.connection.ConnectionException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PagerTest {
  private static final long[] TIMES = {Long.MIN_VALUE, -3, 0, 1, 2, 7, Long.MAX_VALUE};

  private final Random random = new Random(3);
  private final List<Device> devices =
      IntStream.range(0, 6).mapToObj(i -> Device.ofPath("root.db", "root.db.d" + i)).toList();
  private final List<Selection.Selected> rows = new ArrayList<>();

  @Test
  void givesEachRowOnceThoughAnswersAreCutOff() {
    List<TimeRange> ranges =
        List.of(TimeRange.ALL, new TimeRange(0, 2), new TimeRange(Long.MIN_VALUE + 1, 1));
    for (int round = 0; round < 300; round++) {
      TimeRange range = ranges.get(round % ranges.size());
      List<Device> serverOrder = new ArrayList<>(devices);
      Collections.shuffle(serverOrder, random);
      rows.clear();
      for (Device device : serverOrder) {
        for (long time : TIMES) {
          if (random.nextBoolean()) {
            rows.add(new Selection.Selected(device, time, List.of(), null));
          }
        }
      }

      assertThat(read(range))
          .isEqualTo(rows.stream().filter(row -> range.contains(row.time())).toList());
    }
  }

  @Test
  void refusesAnAnswerInWhichDevicesAlternate() {
    for (int i = 0; i < 100; i++) {
      rows.add(new Selection.Selected(devices.get(i % 2), i, List.of(), null));
    }

    assertThatThrownBy(() -> read(TimeRange.ALL))
        .isInstanceOf(ConnectionException.class)
        .hasMessageContaining("out of order");
  }

  private List<Selection.Selected> read(TimeRange range) {
    List<Selection.Selected> read = new ArrayList<>();
    new Pager(new Server(), range, TimeUnit.MILLISECONDS, 8, read::add).readAll();
    return read;
  }

  private final class Server implements Selection {
    @Override
    public List<Device> devices() {
      return devices;
    }

    @Override
    public int width() {
      return 1;
    }

    @Override
    public void select(
        Collection<Device> some, TimeRange range, int limit, Consumer<Selected> consumer) {
      if (range.from() != Long.MIN_VALUE && range.to() != Long.MAX_VALUE) {
        assertThat((double) range.to() - range.from()).as("the span").isLessThan(1e13);
      }
      rows.stream()
          .filter(row -> some.contains(row.device()) && range.contains(row.time()))
          .limit(Math.min(limit, 3 + random.nextInt(limit)))
          .forEach(consumer);
    }

    @Override
    public void newest(long after, Map<Device, Long> times) {
      throw new AssertionError("Paging does not need it");
    }
  }
}
