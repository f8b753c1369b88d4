package io.iotdbwal.e2e;

import io.iotdbwal.testing.servers.KafkaRelease;
import io.iotdbwal.testing.servers.Sandbox;

/** The same scenario without Docker, so that every build runs it. */
class LocalBrokerIT extends ShippedConfigurationScenario {
  @Override
  String startBroker(Sandbox sandbox) {
    return sandbox.broker(KafkaRelease.V4).start().awaitReady().address();
  }
}
