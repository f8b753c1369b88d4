package io.iotdbwal.e2e;

import io.iotdbwal.testing.servers.Sandbox;
import org.junit.jupiter.api.AfterEach;
import org.testcontainers.kafka.KafkaContainer;

/** Runs in the {@code docker} profile alone, on the broker image of the Compose stack. */
class ContainerBrokerIT extends ShippedConfigurationScenario {
  private final KafkaContainer broker = new KafkaContainer("apache/kafka:4.1.1");

  @Override
  String startBroker(Sandbox sandbox) {
    broker.start();
    return broker.getBootstrapServers();
  }

  @AfterEach
  void stopBroker() {
    broker.stop();
  }
}
