package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.servers.Checkout;
import io.iotdbwal.testing.servers.ConnectRest;
import io.iotdbwal.testing.servers.ConnectWorker;
import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.KafkaRelease;
import io.iotdbwal.testing.servers.TopicReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The settings of {@code avro.md}, with a real registry and its compatibility rules. */
@Tag("recipes")
@ExtendWith(EndToEnd.class)
class AvroRecipeIT {
  @TempDir Path dir;

  private Scenario s;
  private ApicurioRegistry registry;
  private RecipePage page;
  private ConnectWorker worker;
  private TopicReader topic;
  private int records;

  @BeforeEach
  void startRegistry(Scenario scenario) {
    s = scenario;
    registry = new ApicurioRegistry(s);
    page = RecipePage.read("avro.md").with("localhost:8080", registry.address());
    worker =
        s.ownWorker()
            .heap("1g")
            .property("plugin.discovery", "hybrid_warn")
            .plugin(Checkout.thirdParty("apicurio", "plugins"));
  }

  @Test
  void pointsArriveExactlyAndHaveOneSchema() throws Exception {
    IcebergLake lake = new IcebergLake(s, dir);
    RecipeRun run = new RecipeRun(s, worker.plugin(lake.install(KafkaRelease.V4)).start());
    registry.requireCompatibility("FULL");
    run.startSource(page.properties(0));
    Map<String, String> sink = lake.page.properties(1);
    sink.keySet().removeIf(key -> key.startsWith("value.converter"));
    sink.putAll(page.properties(1));
    run.startSink(sink);

    run.awaitSelect("the snapshot", lake::cells);
    run.data.write();
    run.data.writeSpecialFloats();
    run.data.delete();
    run.awaitSelect("inserts and deletes", lake::cells);

    assertThat(registry.versions(s.name + ".")).as("versions of all data topics").isOne();
    assertThat(registry.versions(s.name + "-notifications")).isPositive();
  }

  @Test
  void rowsAddVersionsUntilARuleRefusesANewType() {
    worker.start().awaitReady();
    registry.requireCompatibility("BACKWARD");
    Pipeline source = s.pipeline(s.name, worker, s.node);
    source.config.putAll(page.properties(0));
    source.config.putAll(page.properties(2));
    ConnectRest rest = source.start().rest();
    topic = s.closeAfter(s.broker.read(s.name + "\\..*"));
    IotdbClient tree = s.closeAfter(s.node.tree());

    assertThat(versionsAfter(tree, "INSERT INTO %s.d(time, a, `b.c`) VALUES (1, 1, 1)")).isOne();
    assertThat(versionsAfter(tree, "INSERT INTO %s.e(time, a, `b.c`) VALUES (2, 2, 2)")).isOne();
    assertThat(versionsAfter(tree, "INSERT INTO %s.d(time, a) VALUES (3, 3)")).isEqualTo(2);
    assertThat(versionsAfter(tree, "INSERT INTO %s.d(time, `b.c`, a) VALUES (4, 4, 4)"))
        .isEqualTo(3);
    assertThat(versionsAfter(tree, "DELETE FROM %s.d.a WHERE time = 1")).isEqualTo(4);
    assertThat(versionsAfter(tree, "INSERT INTO %s.d(time, a, z) VALUES (5, 5, 5)")).isEqualTo(5);

    tree.execute("INSERT INTO %s.f(time, a) VALUES (6, 'retyped')".formatted(s.database));
    assertThat(await("the task to fail").until(() -> rest.failures(s.name), f -> !f.isEmpty()))
        .singleElement()
        .asString()
        .contains("RuleViolationException");

    registry.removeRule();
    rest.restartFailed(s.name);
    // The records since the last stored offset come again first.
    List<String> values = new ArrayList<>();
    await("the refused record")
        .untilAsserted(
            () -> {
              topic.drain(record -> values.add(record.value()));
              assertThat(values).anyMatch(value -> value.contains("retyped"));
            });
    assertThat(registry.versions(s.name + "." + s.database)).isEqualTo(6);
  }

  private int versionsAfter(IotdbClient tree, String statement) {
    tree.execute(statement.formatted(s.database));
    int expected = records + 1;
    await("record " + expected)
        .untilAsserted(
            () -> {
              topic.drain(record -> records++);
              assertThat(records).isEqualTo(expected);
            });
    return registry.versions(s.name + "." + s.database);
  }
}
