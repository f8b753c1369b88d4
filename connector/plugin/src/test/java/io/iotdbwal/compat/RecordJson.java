package io.iotdbwal.compat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Describes a record as JSON, with all that a converter or the offset store can see of it. Null
 * members are left out. Floats are strings, so that NaN and -0.0 survive.
 */
final class RecordJson {
  private final Map<Schema, JsonNode> schemas = new IdentityHashMap<>();

  ObjectNode of(SourceRecord record) {
    ObjectNode json = Json.object();
    json.put("partition", Json.text(record.sourcePartition()));
    json.set("offset", Json.of(record.sourceOffset()));
    json.put("topic", record.topic());
    putUnlessNull(json, "kafka_partition", record.kafkaPartition());
    putUnlessNull(json, "timestamp", record.timestamp());
    json.set("key", typed(record.keySchema(), record.key()));
    json.set("value", typed(record.valueSchema(), record.value()));
    ArrayNode headers = json.putArray("headers");
    for (Header header : record.headers()) {
      headers.add(typed(header.schema(), header.value()).put("name", header.key()));
    }
    return json;
  }

  private ObjectNode typed(Schema schema, Object value) {
    ObjectNode json = Json.object();
    if (schema != null) {
      // JSON does not tell an Integer from a Long, but a converter does.
      ConnectSchema.validateValue(schema, value);
      json.set("schema", schema(schema));
    }
    if (value != null) {
      json.set("payload", payload(value));
    }
    return json;
  }

  private JsonNode schema(Schema schema) {
    JsonNode known = schemas.get(schema);
    if (known != null) {
      return known;
    }
    ObjectNode json = Json.object().put("type", schema.type().getName());
    json.put("optional", schema.isOptional());
    putUnlessNull(json, "name", schema.name());
    putUnlessNull(json, "version", schema.version());
    putUnlessNull(json, "doc", schema.doc());
    putUnlessNull(json, "default", schema.defaultValue());
    putUnlessNull(json, "parameters", schema.parameters());
    if (schema.type() == Schema.Type.STRUCT) {
      ArrayNode fields = json.putArray("fields");
      for (Field field : schema.fields()) {
        fields.addObject().put("name", field.name()).set("schema", schema(field.schema()));
      }
    }
    if (schema.type() == Schema.Type.MAP) {
      json.putObject("keys").set("schema", schema(schema.keySchema()));
    }
    if (schema.type() == Schema.Type.MAP || schema.type() == Schema.Type.ARRAY) {
      json.putObject("values").set("schema", schema(schema.valueSchema()));
    }
    schemas.put(schema, json);
    return json;
  }

  private static void putUnlessNull(ObjectNode json, String name, Object value) {
    if (value != null) {
      json.set(name, payload(value));
    }
  }

  private static JsonNode payload(Object value) {
    if (value == null) {
      return NullNode.getInstance();
    }
    if (value instanceof Struct struct) {
      ObjectNode json = Json.object();
      for (Field field : struct.schema().fields()) {
        putUnlessNull(json, field.name(), struct.getWithoutDefault(field.name()));
      }
      return json;
    }
    if (value instanceof Map<?, ?> map) {
      ObjectNode json = Json.object();
      map.forEach((key, each) -> json.set(key.toString(), payload(each)));
      return json;
    }
    if (value instanceof List<?> list) {
      return Json.array().addAll(list.stream().map(RecordJson::payload).toList());
    }
    return scalar(value);
  }

  private static JsonNode scalar(Object value) {
    if (value instanceof Boolean flag) {
      return BooleanNode.valueOf(flag);
    }
    if (value instanceof String || value instanceof Float || value instanceof Double) {
      return TextNode.valueOf(value.toString());
    }
    if (value instanceof Date date) {
      return TextNode.valueOf(date.toInstant().toString());
    }
    if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return scalar(bytes);
    }
    if (value instanceof byte[] bytes) {
      return TextNode.valueOf(Base64.getEncoder().encodeToString(bytes));
    }
    return LongNode.valueOf(((Number) value).longValue());
  }
}
