package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.servers.Checkout;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExampleConnectorTest {
  @Test
  void propertiesAndJsonDescribeTheSameConnector() {
    Map<String, String> json = ExampleConnector.fromJson();
    assertThat(Checkout.configProperties("connector.properties")).isNotEmpty().isEqualTo(json);
  }
}
