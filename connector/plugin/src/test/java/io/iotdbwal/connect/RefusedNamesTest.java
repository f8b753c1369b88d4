package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.connect.config.ConnectorConfig;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RefusedNamesTest {
  private static final String TOPIC = "notification.sink.topic.name";

  private final Map<String, String> settings =
      new HashMap<>(
          Map.of(
              "iotdb.datanode.dir", "/data",
              "topic.prefix", "acme",
              "notification.enabled.channels", "sink",
              "iotdb.user", "reader",
              "iotdb.password", "other"));

  @ParameterizedTest
  @ValueSource(strings = {"acme.root.plant", "acme.plant.pumps"})
  void notificationsCannotShareATopicWithData(String topic) {
    settings.put(TOPIC, topic);
    assertThat(errors()).singleElement().asString().contains("does not begin with acme.");

    settings.put("notification.enabled.channels", "log");
    assertThat(errors()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"acme.notifications", "iotdb.root.plant", "acme-a.b.c"})
  void aNameThatNoDataCanGetIsAccepted(String topic) {
    settings.put(TOPIC, topic);
    assertThat(errors()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"root:hunter2@db:6667", "db:6667,iotdb://db:6667?password=hunter2"})
  void aPasswordInAnAddressIsNotRepeated(String urls) {
    settings.put("iotdb.node.urls", urls);

    assertThat(errors()).singleElement().asString().contains("host:port").doesNotContain("hunter2");
    assertThatThrownBy(() -> new ConnectorConfig(settings))
        .hasMessageContainingAll("iotdb.node.urls", "host:port")
        .hasMessageNotContaining("hunter2");
  }

  private List<String> errors() {
    return ConnectorConfig.validate(settings).configValues().stream()
        .flatMap(value -> value.errorMessages().stream())
        .toList();
  }
}
