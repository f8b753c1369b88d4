package io.iotdbwal.deployment;

import io.iotdbwal.sandbox.KafkaRelease;
import io.iotdbwal.sandbox.Sandbox;

/** The same scenario without Docker, so that every build runs it. */
class LocalBrokerIT extends ShippedConfigurationScenario {
  @Override
  String startBroker(Sandbox sandbox) {
    return sandbox.broker(KafkaRelease.V4).start().awaitReady().address();
  }
}
