package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.JsonText;
import io.iotdbwal.testing.servers.TopicReader;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The manual's settings for {@code ValueToKey}, in a worker. */
@ExtendWith(EndToEnd.class)
class TransformationIT {
  @Test
  void insertsGetTheirKeyAndDeletesAndHeartbeatsPass(Scenario s) {
    RecipePage page = RecipePage.ofManual("records.md").with("=iotdb-(", "=" + s.name + "-(");
    Pipeline pipeline = s.pipeline("heartbeat.interval.ms", "200", "record.types", "true");
    pipeline.config.putAll(page.properties(0));
    pipeline.config.putAll(page.properties(1));
    try (IotdbClient client = s.node.tree()) {
      client.execute("INSERT INTO %s.d(time,a) VALUES (1,1)".formatted(s.database));
      client.execute("DELETE FROM %s.d.a WHERE time = 1".formatted(s.database));
      client.execute("INSERT INTO %s.d(time,a) VALUES (2,2)".formatted(s.database));
    }
    TopicReader data = s.closeAfter(s.broker.read(s.name + "." + s.database));
    TopicReader heartbeats = s.closeAfter(s.broker.read(s.name + "-heartbeat"));

    pipeline.start();

    List<String> keys = new ArrayList<>();
    List<String> beats = new ArrayList<>();
    await("three changes and a heartbeat")
        .until(
            () -> {
              assertThat(pipeline.rest().failures(s.name)).isEmpty();
              data.drain(record -> keys.add(record.key()));
              heartbeats.drain(record -> beats.add(record.key()));
              return keys.size() >= 3 && !beats.isEmpty();
            });
    String key = "{\"device\":\"%s.d\",\"time\":%s}";
    assertThat(keys)
        .hasSize(3)
        .contains(key.formatted(s.database, 1), key.formatted(s.database, 2));
    assertThat(keys)
        .filteredOn(each -> JsonText.parse(each).isTextual())
        .singleElement()
        .asString()
        .contains("/" + s.database + "-");
    assertThat(s.worker.process().log()).doesNotContain("also applies to \"" + s.name);
  }
}
