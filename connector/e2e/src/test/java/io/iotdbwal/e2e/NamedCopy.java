package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.client.apply.ChangeParser;
import io.iotdbwal.client.apply.Copy;
import io.iotdbwal.client.apply.Device;
import io.iotdbwal.client.apply.TagOrder;
import io.iotdbwal.testing.servers.JsonText;
import io.iotdbwal.testing.servers.KafkaBroker;
import io.iotdbwal.testing.servers.TopicReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/** A copy that is told no table's tags, so it fails on a delete that lacks their names. */
final class NamedCopy implements AutoCloseable {
  private final Pipeline pipeline;
  private final TopicReader topics;
  private final ChangeParser parser = new ChangeParser();
  private final Copy copy = Copy.forRegionKeys(TagOrder.UNKNOWN);
  private final List<JsonNode> notifications = new ArrayList<>();
  private final List<JsonNode> deletes = new ArrayList<>();
  private final Set<String> removed = new HashSet<>();

  NamedCopy(KafkaBroker broker, Pipeline pipeline) {
    this.pipeline = pipeline;
    this.topics = broker.read(pipeline.connector + "(\\..*|-notifications|-heartbeat)");
  }

  /** Each row is its tags or the last level of its path, and then its fields. */
  void awaitRows(String... rows) {
    await("the copy's rows")
        .untilAsserted(() -> assertThat(read().rows()).containsExactlyInAnyOrder(rows));
  }

  /** Waits for so many notifications of a type and reason, and gives all of those. */
  List<JsonNode> awaitNotified(String type, String reason, int count) {
    return await(count + " times " + type + " " + reason)
        .until(
            () ->
                read().notifications.stream()
                    .filter(each -> each.required("type").asText().equals(type))
                    .filter(each -> each.required("reason").asText().equals(reason))
                    .toList(),
            found -> found.size() >= count);
  }

  /** Waits until the heartbeats of so many regions have said that they are removed. */
  void awaitRemoved(int regions) {
    await("the last heartbeats").untilAsserted(() -> assertThat(read().removed).hasSize(regions));
  }

  /** The alternatives of all deletes so far. */
  List<JsonNode> deletes() {
    return read().deletes;
  }

  @Override
  public void close() {
    topics.close();
  }

  private NamedCopy read() {
    assertThat(pipeline.rest().failures(pipeline.connector)).as("failures").isEmpty();
    topics.drain(
        record -> {
          JsonNode value = JsonText.parse(record.value());
          if (record.topic().endsWith("-notifications")) {
            notifications.add(value);
          } else if (record.topic().endsWith("-heartbeat")) {
            if (value.required("removed").asBoolean()) {
              removed.add(value.required("region").asText());
            }
          } else {
            value.path("delete").forEach(deletes::add);
            copy.apply(parser.parse(record.value().getBytes(UTF_8)));
          }
        });
    return this;
  }

  private List<String> rows() {
    List<String> rows = new ArrayList<>();
    for (Device device : copy.devices()) {
      String name =
          device.table() == null ? device.path().replaceAll(".*\\.", "") : device.tags().toString();
      copy.rows(device).values().forEach(cells -> rows.add(name + " " + new TreeMap<>(cells)));
    }
    return rows;
  }
}
