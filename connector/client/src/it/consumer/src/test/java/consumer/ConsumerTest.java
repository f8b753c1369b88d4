package consumer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.iotdbwal.client.GapAwareConsumer;
import io.iotdbwal.client.WalGapException;
import io.iotdbwal.client.apply.ChangeParser;
import io.iotdbwal.client.apply.Copy;
import io.iotdbwal.client.apply.Device;
import io.iotdbwal.client.apply.TagOrder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** Uses each library that the client needs: the model, Jackson, and the user's own Kafka. */
class ConsumerTest {
  private static final String INSERT =
      """
      {"op": "insert", "database": "root.sg", "device": "root.sg.d1", "time": %1$d,
       "values": {"state": "on"},
       "source": {"cluster": "c", "node": 1, "region": "root.sg-1", "epoch": 0, "file": 0,
                  "entry": %1$d, "row": 0}}
      """;
  private static final String DELETE =
      """
      {"op": "delete", "database": "root.sg",
       "delete": [{"paths": ["root.sg.*.state"], "from": 0, "to": 1}],
       "source": {"cluster": "c", "node": 1, "region": "root.sg-1", "epoch": 0, "file": 0,
                  "entry": 3, "row": 0}}
      """;
  private static final String GAP =
      """
      {"id": "c/1/root.sg-1/0/2/0/0/0", "severity": "critical", "connector": "plant",
       "cluster": "c", "node": 1, "region": "root.sg-1", "database": "root.sg", "detected_at": 5,
       "skipped_files": 1, "known_entries": 0, "entries_unknown": true, "search_index_gap": 2,
       "totals": {"file_gap": 1, "file_gap_entries": 0, "wal_gap": 2},
       "files": [{"cause": "missing", "version": 2}]}
      """;

  @Test
  void appliesADeleteWithAPathPattern() {
    ChangeParser parser = new ChangeParser();
    Copy copy = Copy.forRegionKeys(TagOrder.UNKNOWN);

    for (String value : List.of(INSERT.formatted(1), INSERT.formatted(2), DELETE)) {
      copy.apply(parser.parse(value.getBytes(UTF_8)));
    }

    assertEquals(
        Map.of(2L, Map.of("state", "on")), copy.rows(Device.ofPath("root.sg", "root.sg.d1")));
  }

  @Test
  void raisesAGapEvent() {
    TopicPartition gaps = new TopicPartition("iotdb-gaps", 0);
    MockConsumer<String, String> kafka = new MockConsumer<>("earliest");
    kafka.updateBeginningOffsets(Map.of(gaps, 0L));
    kafka.updateEndOffsets(Map.of(gaps, 0L));

    try (var consumer = new GapAwareConsumer<>(kafka, gaps.topic())) {
      consumer.subscribe(List.of("iotdb.root.sg"));
      kafka.rebalance(List.of(gaps));
      kafka.addRecord(new ConsumerRecord<>(gaps.topic(), 0, 0, null, GAP));

      WalGapException gap = assertThrows(WalGapException.class, () -> consumer.poll(Duration.ZERO));
      assertEquals("c/1/root.sg-1/0/2/0/0/0", gap.event().orElseThrow().id());
    }
  }
}
