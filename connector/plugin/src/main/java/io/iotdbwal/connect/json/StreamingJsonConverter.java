package io.iotdbwal.connect.json;

import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.storage.Converter;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * Writes the JSON that Kafka's {@code JsonConverter} writes with {@code schemas.enable=false}, but
 * without building a tree first. A float may have fewer digits, which stand for the same value. It
 * is for source connectors only.
 */
public final class StreamingJsonConverter implements Converter, Versioned {
  private static final String SCHEMAS = "schemas.enable";
  private static final String DECIMALS = "decimal.format";
  private static final String DEFAULTS = "replace.null.with.default";
  private static final String OTHER = "org.apache.kafka.connect.json.JsonConverter";

  private JsonWriter writer = new JsonWriter();

  /** For Connect's plugin loader. */
  public StreamingJsonConverter() {}

  @Override
  public String version() {
    return Objects.requireNonNullElse(
        StreamingJsonConverter.class.getPackage().getImplementationVersion(), "unreleased");
  }

  @Override
  public ConfigDef config() {
    return new ConfigDef()
        .define(
            SCHEMAS,
            ConfigDef.Type.BOOLEAN,
            false,
            (name, value) -> {
              if (Boolean.TRUE.equals(value)) {
                throw new ConfigException(
                    name,
                    value,
                    "StreamingJsonConverter writes no schemas. Set it to false, or use " + OTHER);
              }
            },
            Importance.LOW,
            "Must be false.")
        .define(
            DECIMALS,
            ConfigDef.Type.STRING,
            "BASE64",
            ConfigDef.CaseInsensitiveValidString.in("BASE64", "NUMERIC"),
            Importance.LOW,
            "How a Decimal is written, as in JsonConverter.")
        .define(
            DEFAULTS,
            ConfigDef.Type.BOOLEAN,
            true,
            Importance.LOW,
            "Whether a null is written as its schema's default, as in JsonConverter.");
  }

  @Override
  public synchronized void configure(Map<String, ?> configs, boolean isKey) {
    Map<String, Object> parsed = config().parse(configs);
    writer =
        new JsonWriter(
            "NUMERIC".equalsIgnoreCase((String) parsed.get(DECIMALS)),
            Boolean.TRUE.equals(parsed.get(DEFAULTS)));
  }

  @Override
  public synchronized byte @Nullable [] fromConnectData(
      String topic, @Nullable Schema schema, @Nullable Object value) {
    if (schema == null && value == null) {
      return null;
    }
    try {
      return writer.toBytes(out -> out.write(schema, value));
    } catch (JacksonException | ClassCastException e) {
      throw new DataException("A record for topic " + topic + " cannot be written as JSON", e);
    }
  }

  @Override
  public SchemaAndValue toConnectData(String topic, byte @Nullable [] value) {
    throw new DataException(
        "StreamingJsonConverter only writes. In a sink connector, use %s with %s=false"
            .formatted(OTHER, SCHEMAS));
  }
}
