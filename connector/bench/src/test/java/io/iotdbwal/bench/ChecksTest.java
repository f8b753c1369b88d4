package io.iotdbwal.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.testing.servers.SandboxException;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

/** A run whose rows are wrong gives no figure. */
class ChecksTest {
  /** Two devices, each with one insert of two rows and two columns. */
  private static final Workload WORKLOAD = new Workload("t", false, 2, 2, 2);

  private final List<String> rows =
      new ArrayList<>(List.of(row(0, 0), row(0, 1), row(1, 0), row(1, 1)));

  @Test
  void rateLeavesOutWhatCameBeforeTheClockStarted() {
    // Four rows, 100 ms apart: three in 300 ms.
    assertThat(check(rows).rate()).isEqualTo(10.0);
  }

  @Test
  void tabletsTallyLikeTheirRows() {
    assertThat(check(List.of(tablet(1), tablet(0))).rate()).isEqualTo(20.0);
  }

  @Test
  void missingRowFails() {
    rows.remove(2);
    assertFails("gave 3 rows, not 4");
  }

  @Test
  void repeatedRowFails() {
    rows.add(row(1, 1));
    assertFails("gave 5 rows, not 4");
  }

  @Test
  void rowRepeatedInPlaceOfAnotherFails() {
    rows.set(0, row(0, 1));
    assertFails("checksum");
  }

  @Test
  void valueThatIsOffByOneBitFails() {
    rows.set(0, json(0, time(0), Math.nextUp(value(0, 0, 0)), value(0, 0, 1)));
    assertFails("checksum");
  }

  @Test
  void swappedColumnsFail() {
    rows.set(0, json(0, time(0), value(0, 0, 1), value(0, 0, 0)));
    assertFails("checksum");
  }

  @Test
  void valuesUnderEachOthersDeviceFail() {
    rows.set(0, json(1, time(0), value(0, 0, 0), value(0, 0, 1)));
    rows.set(2, json(0, time(0), value(1, 0, 0), value(1, 0, 1)));
    assertFails("checksum");
  }

  @Test
  void recordThatIsNotJsonFails() {
    rows.set(0, "{\"time\":");
    assertFails("does not hold rows");
  }

  @Test
  void baselineMustMakeTheSameBytes() {
    Delivery.Checked ours = check(rows);
    Throughput.requireIdentical(ours, check(rows));

    rows.set(0, rows.get(0).replace("\"source\":{\"row\":0}", "\"source\":{}"));
    Delivery.Checked lighter = check(rows);
    assertThatThrownBy(() -> Throughput.requireIdentical(ours, lighter))
        .hasMessageContaining("other records");
  }

  @Test
  void outputEndsWithTheRatiosThatHaveTargets() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Report report = new Report(new PrintStream(out, true, UTF_8), System.err);
    report.ratio("backlog_10x_rate", 0.987);
    report.ratio("decode_vs_iotdb", 2);
    report.ratio("another", 12.5);
    report.printRatios();

    assertThat(out.toString(UTF_8).lines())
        .containsExactly(
            "ratio another 12.50", "ratio backlog_10x_rate 0.99", "ratio decode_vs_iotdb 2.00");
  }

  private void assertFails(String message) {
    assertThatThrownBy(() -> check(rows))
        .isInstanceOf(SandboxException.class)
        .hasMessageContaining(message);
  }

  private static Delivery.Checked check(List<String> records) {
    Delivery delivery = new Delivery();
    List<ConsumerRecord<byte[], byte[]>> all = new ArrayList<>();
    for (int i = 0; i < records.size(); i++) {
      all.add(appended(100L * i, records.get(i)));
    }
    // The first poll is parsed in order, and the second in parallel.
    delivery.addAll(all.subList(0, 2));
    delivery.addAll(all.subList(2, all.size()));
    return delivery.check(WORKLOAD.expected(), "The run");
  }

  private static ConsumerRecord<byte[], byte[]> appended(long millis, String json) {
    return new ConsumerRecord<>("t", 0, 0, new byte[0], json.getBytes(UTF_8)) {
      @Override
      public long timestamp() {
        return millis;
      }
    };
  }

  private static String row(int device, int row) {
    return json(device, time(row), value(device, row, 0), value(device, row, 1));
  }

  private static String tablet(int device) {
    return json(device, List.of(time(0), time(1)), column(device, 0), column(device, 1));
  }

  private static List<Double> column(int device, int column) {
    return IntStream.range(0, 2).mapToObj(row -> value(device, row, column)).toList();
  }

  private static String json(int device, Object time, Object first, Object second) {
    return "{\"device\":\"root.t.d%d\",\"time\":%s,\"values\":{\"s0\":%s,\"s1\":%s},\"source\":{\"row\":0}}"
        .formatted(device, time, first, second);
  }

  private static long time(int row) {
    return WORKLOAD.time(0, row);
  }

  private static double value(int device, int row, int column) {
    return WORKLOAD.value(device, time(row), column);
  }
}
