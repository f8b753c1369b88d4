package io.iotdbwal.connect.task;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.ManualTime;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

class InFlightLimiterTest {
  @Test
  void anAcknowledgementFromAnotherThreadEndsTheWaitWheneverItComes() throws InterruptedException {
    InFlightLimiter unacknowledged = new InFlightLimiter(1, "heartbeats", new ManualTime());
    Batch batch = new Batch(1);
    batch.add(new SourceRecord(Map.of(), Map.of(), "topic", null, null));
    ExecutorService producer = Executors.newSingleThreadExecutor();
    try {
      for (int i = 0; i < 5000; i++) {
        SourceRecord sent = unacknowledged.track(batch).get(0);
        producer.execute(() -> unacknowledged.acknowledge(sent));
        assertThat(unacknowledged.awaitRoom(60_000)).isTrue();
      }
    } finally {
      producer.shutdownNow();
    }
  }
}
