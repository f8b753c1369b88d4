package io.iotdbwal.compat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * A fixture as JSON Lines. Each line is a pair of a kind and its content.
 *
 * <p>Two things keep the files small. A schema is written once, and later lines give its number,
 * counted from 0. A record or a heartbeat is a {@link MergePatch} of the one before it.
 */
final class FixtureFile {
  static final String SUFFIX = ".jsonl";

  private final List<String> lines = new ArrayList<>();
  private final Map<JsonNode, JsonNode> schemaNumbers = new HashMap<>();
  private JsonNode previous = Json.object();

  private FixtureFile() {}

  static void write(Fixture fixture, Path path) throws IOException {
    FixtureFile file = new FixtureFile();
    Outcome outcome = fixture.outcome();
    file.add("config", fixture.setup().config());
    fixture.setup().files().forEach(each -> file.add("file", each));
    file.add("offsets_at_start", fixture.setup().offsets());
    file.add("slot_at_start", fixture.slotAtStart());
    outcome.records().values().forEach(all -> all.forEach(each -> file.addRecord("record", each)));
    outcome.heartbeats().values().forEach(each -> file.addRecord("heartbeat", each));
    file.add("offsets", outcome.offsets());
    file.add("gauges", outcome.gauges());
    file.add("changed_files", outcome.changedFiles());
    Files.writeString(path, String.join("\n", file.lines) + "\n");
  }

  static Fixture read(Path path) throws IOException {
    Map<String, JsonNode> parts = new HashMap<>();
    List<JsonNode> files = new ArrayList<>();
    List<JsonNode> schemas = new ArrayList<>();
    Map<String, List<JsonNode>> records = new TreeMap<>();
    Map<String, JsonNode> heartbeats = new TreeMap<>();
    UnaryOperator<JsonNode> resolve = number -> schemas.get(number.asInt());
    JsonNode previous = Json.object();
    for (String text : Files.readAllLines(path)) {
      JsonNode line = Json.parse(text);
      String kind = line.get(0).asText();
      JsonNode content = line.get(1);
      switch (kind) {
        case "file" -> files.add(content);
        case "schema" -> schemas.add(replaceSchemas(content, resolve));
        case "record", "heartbeat" -> {
          previous = MergePatch.apply(previous, content);
          JsonNode record = replaceSchemas(previous, resolve);
          String partition = record.get("partition").asText();
          if (kind.equals("record")) {
            records.computeIfAbsent(partition, key -> new ArrayList<>()).add(record);
          } else {
            heartbeats.put(partition, record);
          }
        }
        default -> parts.put(kind, content);
      }
    }
    return new Fixture(
        new Setup(parts.get("config"), files, parts.get("offsets_at_start")),
        parts.get("slot_at_start"),
        new Outcome(
            records,
            heartbeats,
            parts.get("offsets"),
            parts.get("gauges"),
            parts.get("changed_files")));
  }

  private void add(String kind, JsonNode content) {
    lines.add(Json.array().add(kind).add(content).toString());
  }

  private void addRecord(String kind, JsonNode record) {
    JsonNode numbered = replaceSchemas(record, this::number);
    add(kind, MergePatch.between(previous, numbered));
    previous = numbered;
  }

  private JsonNode number(JsonNode schema) {
    if (!schemaNumbers.containsKey(schema)) {
      add("schema", replaceSchemas(schema, this::number));
      schemaNumbers.put(schema, LongNode.valueOf(schemaNumbers.size()));
    }
    return schemaNumbers.get(schema);
  }

  /** A copy with each outermost "schema" member replaced. A payload's members are users' names. */
  private static JsonNode replaceSchemas(JsonNode json, UnaryOperator<JsonNode> replace) {
    if (json.isArray()) {
      return Json.array()
          .addAll(json.valueStream().map(each -> replaceSchemas(each, replace)).toList());
    }
    if (!json.isObject()) {
      return json;
    }
    ObjectNode copy = Json.object();
    json.forEachEntry(
        (name, member) ->
            copy.set(
                name,
                switch (name) {
                  case "schema" -> replace.apply(member);
                  case "payload" -> member;
                  default -> replaceSchemas(member, replace);
                }));
    return copy;
  }
}
