package io.iotdbwal.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.testing.servers.SandboxException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

/** A snapshot run whose rows are wrong or late gives no figure. */
class SnapshotDeliveryTest {
  /** Inserts 0 to 2 exist, of one row each, on two devices. Inserts 4 and 5 are live. */
  private static final Workload WORKLOAD = new Workload("t", false, 1, 1, 3).over(2);

  private static final List<Long> ACKNOWLEDGED = List.of(100L, 110L);
  private static final String LOG = "null";
  private static final String INITIAL = "\"initial\"";

  private final List<ConsumerRecord<byte[], byte[]>> records =
      new ArrayList<>(
          List.of(
              record(50, LOG, 0, 2),
              record(200, INITIAL, 1, 0, 2, 4),
              record(300, LOG, 2, 4),
              record(400, INITIAL, 3, 1),
              record(510, LOG, 4, 5)));

  @Test
  void rowsThatComeBothWaysCountOnce() {
    assertThat(check()).isEqualTo(new SnapshotDelivery.Checked(400, 2, List.of(200L, 400L)));
  }

  @Test
  void existingRowThatOnlyTheLogHasFails() {
    records.set(1, record(200, INITIAL, 1, 0, 4));
    assertFails("The snapshot gave 2 rows, not 3");
  }

  @Test
  void liveRowThatOnlyTheSnapshotHasFails() {
    records.remove(2);
    assertFails("The live log gave 1 rows, not 2");
  }

  @Test
  void rowRepeatedInPlaceOfAnotherFails() {
    records.set(3, record(400, INITIAL, 3, 0));
    assertFails("checksum");
  }

  @Test
  void repairFails() {
    records.add(record(600, "\"repair\"", 5, 0));
    assertFails("another resync");
  }

  @Test
  void oneLateRowFails() {
    check().requireDelaysWithin(400);
    assertThatThrownBy(() -> check().requireDelaysWithin(399)).hasMessageContaining("took 400 ms");
  }

  private void assertFails(String message) {
    assertThatThrownBy(this::check)
        .isInstanceOf(SandboxException.class)
        .hasMessageContaining(message);
  }

  private SnapshotDelivery.Checked check() {
    SnapshotDelivery delivery = new SnapshotDelivery(WORKLOAD, ACKNOWLEDGED);
    delivery.addAll(records);
    return delivery.check();
  }

  /** A tablet with the rows of some inserts into one device. */
  private static ConsumerRecord<byte[], byte[]> record(
      long millis, String snapshot, int epoch, int... inserts) {
    int device = WORKLOAD.device(inserts[0]);
    List<Long> times = Arrays.stream(inserts).mapToObj(each -> WORKLOAD.time(each, 0)).toList();
    String json =
        """
        {"device": "%s", "time": %s, "values": {"s0": %s}, "source": {"epoch": %d, "snapshot": %s}}"""
            .formatted(
                WORKLOAD.deviceName(device),
                times,
                times.stream().map(time -> WORKLOAD.value(device, time, 0)).toList(),
                epoch,
                snapshot);
    return new ConsumerRecord<>("t", 0, 0, new byte[0], json.getBytes(UTF_8)) {
      @Override
      public long timestamp() {
        return millis;
      }
    };
  }
}
