package io.iotdbwal.connect.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import java.io.IOException;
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
  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .rootValueSeparator((String) null)
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .build();

  private final ByteArrayBuilder bytes = new ByteArrayBuilder();
  private ValueWriter writer = new ValueWriter(false, true);

  /** Used for record after record. One that failed inside a value is dropped. */
  private @Nullable JsonGenerator reusable;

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
        new ValueWriter(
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
      JsonGenerator generator = reusable == null ? JSON.createGenerator(bytes) : reusable;
      reusable = null;
      writer.write(generator, schema, value);
      generator.flush();
      reusable = generator;
      return bytes.toByteArray();
    } catch (IOException | ClassCastException e) {
      throw new DataException("A record for topic " + topic + " cannot be written as JSON", e);
    } finally {
      bytes.reset();
    }
  }

  @Override
  public SchemaAndValue toConnectData(String topic, byte @Nullable [] value) {
    throw new DataException(
        "StreamingJsonConverter only writes. In a sink connector, use %s with %s=false"
            .formatted(OTHER, SCHEMAS));
  }
}
