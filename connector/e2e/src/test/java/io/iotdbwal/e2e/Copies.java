package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iotdbwal.client.apply.ChangeParser;
import io.iotdbwal.client.apply.Copy;
import io.iotdbwal.client.apply.Device;
import io.iotdbwal.client.apply.Origin;
import io.iotdbwal.client.apply.TagOrder;
import io.iotdbwal.testing.servers.JsonText;
import io.iotdbwal.testing.servers.TopicReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** A connector and a copy of its topics for each format, and for each way to key and write it. */
final class Copies {
  /**
   * @param name the end of the connector's name
   * @param tagNames whether deletes are matched by their tags' names alone, or by positions alone
   */
  record Variant(
      String name, String format, String key, boolean schemas, boolean avro, boolean tagNames) {}

  private static final List<Variant> VARIANTS =
      List.of(
          new Variant("row", "row", "region", false, false, true),
          new Variant("point", "point", "region", false, false, false),
          new Variant("tablet", "tablet", "region", true, true, true),
          new Variant("device", "tablet", "device", false, false, false));

  private record Reader(TopicReader topics, ChangeParser parser, Copy copy) {}

  private final Map<Variant, Reader> readers = new HashMap<>();
  private final Set<Origin> origins = new HashSet<>();

  Copies(Scenario s, TagOrder tagOrder) {
    VARIANTS.forEach(
        variant ->
            readers.put(
                variant, start(s, variant, variant.tagNames() ? TagOrder.UNKNOWN : tagOrder)));
  }

  private static Reader start(Scenario s, Variant variant, TagOrder tagOrder) {
    String name = s.name + variant.name();
    Pipeline pipeline = s.pipeline(name, s.worker, s.node);
    pipeline.config.putAll(
        Map.of(
            "record.format",
            variant.format(),
            "record.key",
            variant.key(),
            "field.name.adjustment.mode",
            variant.avro() ? "avro" : "none",
            "value.converter",
            "org.apache.kafka.connect.json.JsonConverter",
            "value.converter.schemas.enable",
            String.valueOf(variant.schemas()),
            "topic.creation.default.replication.factor",
            "1",
            "topic.creation.default.partitions",
            "3"));
    pipeline.start();
    return new Reader(
        s.closeAfter(s.broker.read(name + "\\..*")),
        variant.avro() ? ChangeParser.withAvroNames() : new ChangeParser(),
        variant.key().equals("device")
            ? Copy.forDeviceKeys(tagOrder)
            : Copy.forRegionKeys(tagOrder));
  }

  /** Waits until every copy has these rows, in the form that {@code SELECT *} gives. */
  void awaitEqual(String after, List<Map<String, String>> rows) {
    awaitEqual(after, variant -> rows);
  }

  void awaitEqual(String after, Function<Variant, List<Map<String, String>>> rows) {
    readers.forEach(
        (variant, reader) ->
            await(variant + " after " + after)
                .untilAsserted(
                    () ->
                        assertThat(read(variant, reader))
                            .containsExactlyInAnyOrderElementsOf(rows.apply(variant))));
  }

  /** The regions that records came from. */
  Set<Origin> origins() {
    return origins;
  }

  private List<Map<String, String>> read(Variant variant, Reader reader) {
    Copy copy = reader.copy();
    reader
        .topics()
        .drain(
            record -> {
              String json = variant.tagNames() ? record.value() : withoutTagNames(record.value());
              var change = reader.parser().parse(json.getBytes(UTF_8));
              origins.add(change.source().origin());
              copy.apply(change);
            });
    List<Map<String, String>> tableRows = new ArrayList<>();
    Map<Long, Map<String, String>> treeRows = new HashMap<>();
    for (Device device : copy.devices()) {
      copy.rows(device)
          .forEach(
              (time, cells) -> {
                if (device.table() == null) {
                  Map<String, String> row = treeRows.computeIfAbsent(time, key -> new HashMap<>());
                  row.put("Time", time.toString());
                  cells.forEach((field, value) -> row.put(device.path() + "." + field, "" + value));
                } else {
                  Map<String, String> row = new HashMap<>(device.tags());
                  row.put("time", time.toString());
                  row.putAll(copy.attributes(device));
                  cells.forEach((field, value) -> row.put(field, value.toString()));
                  tableRows.add(row);
                }
              });
    }
    tableRows.addAll(treeRows.values());
    return tableRows;
  }

  private static String withoutTagNames(String json) {
    JsonNode value = JsonText.parse(json);
    value.path("delete").findParents("is").forEach(tag -> ((ObjectNode) tag).remove("name"));
    return value.toString();
  }
}
