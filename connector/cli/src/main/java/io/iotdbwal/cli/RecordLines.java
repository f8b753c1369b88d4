package io.iotdbwal.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Writes records as JSON lines, with the bytes that JsonConverter or the task itself gives. */
final class RecordLines implements AutoCloseable {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .rootValueSeparator("")
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.AUTO_CLOSE_CONTENT)
          .build();

  private final JsonConverter converter = new JsonConverter();
  private final JsonGenerator json;

  RecordLines(OutputStream out) throws IOException {
    json = JSON.createGenerator(new BufferedOutputStream(out, BUFFER_BYTES));
    converter.configure(Map.of("schemas.enable", "false"), false);
  }

  void write(SourceRecord record) throws IOException {
    String topic = record.topic();
    json.writeStartObject();
    json.writeStringField("topic", topic);
    writeField(topic, "key", record.keySchema(), record.key());
    if (record.value() instanceof byte[] encoded) {
      json.writeFieldName("value");
      json.writeRawValue(new String(encoded, StandardCharsets.UTF_8));
    } else {
      writeField(topic, "value", record.valueSchema(), record.value());
    }
    if (!record.headers().isEmpty()) {
      json.writeObjectFieldStart("headers");
      for (Header header : record.headers()) {
        writeField(topic, header.key(), header.schema(), header.value());
      }
      json.writeEndObject();
    }
    json.writeEndObject();
    json.writeRaw('\n');
  }

  @Override
  public void close() throws IOException {
    converter.close();
    json.close();
  }

  private void writeField(
      String topic, String name, @Nullable Schema schema, @Nullable Object value)
      throws IOException {
    json.writeFieldName(name);
    if (value == null) {
      json.writeNull();
    } else {
      byte[] converted = converter.fromConnectData(topic, schema, value);
      json.writeRawValue(new String(converted, StandardCharsets.UTF_8));
    }
  }
}
