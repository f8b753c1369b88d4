package io.iotdbwal.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExampleConnectorTest {
  @Test
  void propertiesAndJsonDescribeTheSameConnector() throws IOException {
    Map<String, String> json = Shipped.connectorJson();
    assertThat(Shipped.properties("connector.properties")).isNotEmpty().isEqualTo(json);
  }
}
