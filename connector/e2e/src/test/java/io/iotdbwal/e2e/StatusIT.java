package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.servers.JavaProcess;
import io.iotdbwal.testing.servers.JsonText;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Whether {@code status} and {@code doctor} see a real owner start and stop. */
@ExtendWith(EndToEnd.class)
class StatusIT {
  @Test
  void aRegionHasARunningOwnerOnlyWhileItsConnectorSendsHeartbeats(Scenario s) throws Exception {
    s.write(1, 5);
    Pipeline pipeline = s.pipeline("replicated.inserts", "owner", "heartbeat.interval.ms", "500");
    pipeline.config.putAll(s.node.cluster().root().connectorConfig());
    String kafka = "--bootstrap-server=" + s.broker.address();

    assertThat(output(s.command(pipeline, "status"), 1))
        .containsPattern("FAIL +slot")
        .contains("Failures: 1.")
        .containsPattern(s.database + "-\\d+ +1:Running +1 +owner")
        .containsPattern("unchecked +heartbeats");
    assertThat(output(s.command(pipeline, "doctor", kafka), 1))
        .containsPattern("FAIL +owners +No running owner for \"" + s.database);
    try (Admin admin = s.broker.admin()) {
      assertThat(admin.listTopics().names().get()).doesNotContain(s.name + "-heartbeat");
    }

    pipeline.start();
    await("a heartbeat").until(() -> s.command(pipeline, "status", kafka).awaitExit() == 0);
    assertThat(output(s.command(pipeline, "status", kafka), 0)).contains("and sends heartbeats");

    pipeline.rest().stop(pipeline.connector);
    await("the worker to leave").until(() -> s.command(pipeline, "status").awaitExit() == 1);
    await("silence")
        .until(() -> output(s.command(pipeline, "status", kafka), 1).contains("No running owner"));
    JsonNode region =
        JsonText.parse(output(s.command(pipeline, "status", kafka, "--json"), 1)).at("/regions/0");
    assertThat(region.required("unowned").asBoolean()).isTrue();
    assertThat(region.required("source").asText()).isEqualTo("iotdb");
    assertThat(region.required("replicas")).hasToString("[{\"node\":1,\"state\":\"Running\"}]");
  }

  private static String output(JavaProcess command, int expectedStatus) {
    assertThat(command.awaitExit()).as(command::log).isEqualTo(expectedStatus);
    return command.log();
  }
}
