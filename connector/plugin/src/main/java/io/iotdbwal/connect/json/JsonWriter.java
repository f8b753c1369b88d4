package io.iotdbwal.connect.json;

import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.util.ByteArrayBuilder;

/** Writes one value after another as {@code JsonConverter} would. For one thread at a time. */
public final class JsonWriter {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .rootValueSeparator((String) null)
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .disable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .build();

  private final ByteArrayBuilder bytes = new ByteArrayBuilder();
  private final ValueWriter values;
  private JsonGenerator generator = JSON.createGenerator(ObjectWriteContext.empty(), bytes);

  /** With the defaults of {@code JsonConverter}. */
  public JsonWriter() {
    this(false, true);
  }

  JsonWriter(boolean numericDecimals, boolean writesDefaults) {
    values = new ValueWriter(numericDecimals, writesDefaults);
  }

  public byte[] toBytes(JsonValue value) {
    try {
      value.writeTo(this);
      generator.flush();
      return bytes.toByteArray();
    } catch (RuntimeException | OutOfMemoryError e) {
      // The generator has stopped inside the value.
      generator = JSON.createGenerator(ObjectWriteContext.empty(), bytes);
      throw e;
    } finally {
      bytes.reset();
    }
  }

  /** Writes one of Connect's values, within {@link #toBytes}. */
  public void write(@Nullable Schema schema, @Nullable Object value) {
    values.write(generator, schema, value);
  }

  /** For use within {@link #toBytes}. */
  public JsonGenerator generator() {
    return generator;
  }
}
