package io.iotdbwal.cli;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Writes records as JSON lines, with the bytes that a worker's JsonConverter gives. */
final class RecordLines implements AutoCloseable {
  private final JsonConverter converter = new JsonConverter();
  private final OutputStream out;

  // Runs of records share a topic and a key, so the start of the line is made once for each run.
  private String topic = "";
  private @Nullable Object key;
  private byte[] start = {};

  RecordLines(OutputStream out) {
    this.out = new BufferedOutputStream(out, 1 << 16);
    converter.configure(Map.of("schemas.enable", "false"), false);
  }

  void write(SourceRecord record) throws IOException {
    if (!record.topic().equals(topic) || !Objects.equals(record.key(), key)) {
      topic = record.topic();
      key = record.key();
      start =
          utf8(
              "{\"topic\":%s,\"key\":%s,\"value\":"
                  .formatted(text(null, topic), text(record.keySchema(), key)));
    }
    out.write(start);
    out.write(json(record.valueSchema(), record.value()));
    if (!record.headers().isEmpty()) {
      String before = ",\"headers\":{";
      for (Header header : record.headers()) {
        out.write(utf8(before + text(null, header.key()) + ":"));
        out.write(json(header.schema(), header.value()));
        before = ",";
      }
      out.write('}');
    }
    out.write('}');
    out.write('\n');
  }

  @Override
  public void close() throws IOException {
    converter.close();
    out.flush();
  }

  private String text(@Nullable Schema schema, @Nullable Object value) {
    return new String(json(schema, value), StandardCharsets.UTF_8);
  }

  private byte[] json(@Nullable Schema schema, @Nullable Object value) {
    return value == null ? utf8("null") : converter.fromConnectData(topic, schema, value);
  }

  private static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
