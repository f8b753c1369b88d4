package io.iotdbwal.connect.record;

import io.iotdbwal.connect.config.Encodings;
import io.iotdbwal.connect.config.Encodings.Encoding;
import io.iotdbwal.connect.record.FormatResult.RecordData;
import java.nio.charset.StandardCharsets;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.header.Headers;

/**
 * What the producer will count for a record, which decides whether it can be sent at all. A part
 * whose converter is unknown counts as JSON with its schema, the bulkiest usual encoding.
 */
public final class ProducerSize {
  /** The most that a varint length takes. */
  private static final int LENGTH_BYTES = 5;

  /** A batch's header, the most that a record's takes, and the count of its headers. */
  private static final int FRAMING_BYTES = 61 + 21 + 1;

  private final Encodings encodings;

  public ProducerSize(Encodings encodings) {
    this.encodings = encodings;
  }

  public long of(RecordData record) {
    long bytes =
        FRAMING_BYTES
            + of(encodings.key(), record.keySchema(), record.key())
            + (record.value() instanceof byte[] json
                ? LENGTH_BYTES + json.length
                : of(encodings.value(), record.valueSchema(), record.value()));
    Headers headers = record.headers();
    if (headers != null) {
      for (Header header : headers) {
        bytes += 1L + header.key().length();
        bytes += of(encodings.header(), header.schema(), header.value());
      }
    }
    return bytes;
  }

  private static long of(Encoding encoding, Schema schema, Object part) {
    return LENGTH_BYTES
        + switch (encoding) {
          case TEXT -> part.toString().getBytes(StandardCharsets.UTF_8).length;
          case JSON -> JsonSize.of(part);
          case JSON_WITH_SCHEMA, UNKNOWN ->
              JsonSize.ENVELOPE + JsonSize.ofSchema(schema) + JsonSize.of(part);
        };
  }
}
