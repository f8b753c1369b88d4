package io.iotdbwal.connect.record;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iotdbwal.connect.TaskRig;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.task.FolderDump;
import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;

/** What the connector publishes for a folder, and how Kafka's own converter writes it. */
public final class Published {
  static final ObjectMapper JSON = new ObjectMapper();
  static final JsonConverter PLAIN = converter(false, false);
  static final JsonConverter WITH_SCHEMAS = converter(true, false);

  private Published() {}

  /** Data records and gap events. Each setting is {@code key=value}. */
  public static List<SourceRecord> of(Path dataNode, String... settings) throws Exception {
    Map<String, String> all = new HashMap<>(Map.of("iotdb.datanode.dir", dataNode.toString()));
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      all.put(parts[0], parts[1]);
    }
    List<SourceRecord> records = new ArrayList<>();
    FolderDump.run(new ConnectorConfig(all), records::add);
    records.forEach(TaskRig::validate);
    return records;
  }

  /** Makes a DataNode's folder, with one request for each entry. */
  static Path node(Path into, String database, byte[]... entries) throws IOException {
    Path node = RegionFolder.emptyDataNode(Files.createTempDirectory(into, "node"));
    WalWriter file = new WalWriter();
    for (byte[] entry : entries) {
      file.segment(entry, Entries.separator());
    }
    RegionFolder.of(node, database + "-1").add(0, 0, file.sealed());
    return node;
  }

  /** A gap event, a region's heartbeat and the node's, among a few rows. */
  public static List<SourceRecord> events(Path into) throws IOException {
    Path node = node(into, "root.sg", Entries.row(1, 1), Entries.blobRow(2, 2, new byte[9000]));
    try (TaskRig rig = new TaskRig(node).set("slot.mode", "off").set("record.max.bytes", 4096)) {
      List<SourceRecord> sent = rig.start().drain().sent();
      assertThat(sent).extracting(SourceRecord::topic).contains(TaskRig.GAPS, TaskRig.HEARTBEATS);
      return sent;
    }
  }

  static JsonConverter converter(boolean schemas, boolean key) {
    JsonConverter converter = new JsonConverter();
    converter.configure(Map.of("schemas.enable", schemas), key);
    return converter;
  }

  static byte[] bytes(JsonConverter converter, SourceRecord record) {
    return converter.fromConnectData(record.topic(), record.valueSchema(), record.value());
  }

  static JsonNode json(SourceRecord record) {
    return parse(new String(bytes(PLAIN, record), StandardCharsets.UTF_8));
  }

  static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static boolean isGap(SourceRecord record) {
    return record.topic().equals(TaskRig.GAPS);
  }

  /** The file detail of each gap event. */
  static List<JsonNode> gaps(List<SourceRecord> records) {
    return records.stream().filter(Published::isGap).map(r -> json(r).at("/files/0")).toList();
  }

  /** The data of any format as rows and deletes with no null fields, as a consumer rebuilds it. */
  static List<JsonNode> rows(List<SourceRecord> records) {
    List<JsonNode> rows = new ArrayList<>();
    for (SourceRecord record : records) {
      if (isGap(record)) {
        continue;
      }
      ObjectNode value = (ObjectNode) json(record);
      ((ObjectNode) value.get("source")).remove("column");
      if (value.path("time").isArray()) {
        addTablet(value, rows);
      } else if (value.has("column") && value.hasNonNull("time")) {
        addPoint(value, rows);
      } else {
        rows.add(value);
      }
    }
    rows.forEach(Published::prune);
    return rows;
  }

  private static void addTablet(ObjectNode tablet, List<JsonNode> rows) {
    ObjectNode rest = tablet.deepCopy().remove(List.of("time", "tags", "attributes", "values"));
    for (int i = 0; i < tablet.get("time").size(); i++) {
      ObjectNode row = rest.deepCopy().set("time", tablet.get("time").get(i));
      ((ObjectNode) row.get("source")).put("row", tablet.at("/source/row").asInt() + i);
      for (String group : List.of("tags", "attributes", "values")) {
        for (Map.Entry<String, JsonNode> column : tablet.path(group).properties()) {
          assertThat(column.getValue().size()).isEqualTo(tablet.get("time").size());
          row.withObjectProperty(group).set(column.getKey(), column.getValue().get(i));
        }
      }
      rows.add(row);
    }
  }

  private static void addPoint(ObjectNode point, List<JsonNode> rows) {
    if (rows.isEmpty() || !rows.get(rows.size() - 1).get("source").equals(point.get("source"))) {
      rows.add(
          point.deepCopy().retain("op", "database", "device", "table", "tags", "time", "source"));
    }
    ObjectNode row = (ObjectNode) rows.get(rows.size() - 1);
    String group = point.get("category").asText().equals("attribute") ? "attributes" : "values";
    for (Map.Entry<String, JsonNode> field : point.properties()) {
      if (field.getKey().startsWith("value_") && !field.getValue().isNull()) {
        row.withObjectProperty(group).set(point.get("column").asText(), field.getValue());
      }
    }
  }

  private static void prune(JsonNode node) {
    node.forEach(Published::prune);
    if (node instanceof ObjectNode object) {
      object
          .properties()
          .removeIf(at -> at.getValue().isNull() || at.getValue().equals(JSON.createObjectNode()));
    }
  }
}
