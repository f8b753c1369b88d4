package io.iotdbwal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.iotdbwal.client.GapEvent.FileDetail;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Changes that IoTDB logged did not reach Kafka. The consumer that threw this can be polled again.
 *
 * <p>Deliberately not a {@code KafkaException}, which poll loops tend to catch and retry.
 */
public final class WalGapException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final TopicPartition partition;
  private final long offset;
  private final String text;
  private final transient @Nullable GapEvent event;

  private WalGapException(
      String message,
      @Nullable Throwable cause,
      TopicPartition partition,
      long offset,
      String text,
      @Nullable GapEvent event) {
    super(message, cause);
    this.partition = partition;
    this.offset = offset;
    this.text = text;
    this.event = event;
  }

  static WalGapException of(ConsumerRecord<?, ?> record) {
    TopicPartition partition = new TopicPartition(record.topic(), record.partition());
    Object value = record.value();
    String text =
        value instanceof byte[] bytes
            ? new String(bytes, UTF_8)
            : value == null ? "" : value.toString();
    try {
      GapEvent event = GapEventParser.parse(text);
      return new WalGapException(describe(event), null, partition, record.offset(), text, event);
    } catch (IllegalArgumentException e) {
      return unreadable(partition, record.offset(), text, e);
    }
  }

  static WalGapException unreadable(
      TopicPartition partition, long offset, String text, Exception cause) {
    String message =
        "WAL gap of unknown extent: cannot read the event at offset %d of %s (%s)"
            .formatted(offset, partition, cause.getMessage());
    return new WalGapException(message, cause, partition, offset, text, null);
  }

  private static String describe(GapEvent event) {
    return "WAL gap in region %s of node %d, connector %s: %s; files skipped: %d, entries lost: %s"
        .formatted(
            event.region(),
            event.node(),
            event.connector(),
            String.join(", ", event.files().stream().map(FileDetail::cause).distinct().toList()),
            event.skippedFiles(),
            describeEntries(event));
  }

  private static String describeEntries(GapEvent event) {
    if (!event.entriesUnknown()) {
      return Long.toString(event.knownEntries());
    }
    return event.knownEntries() == 0 ? "unknown" : "at least " + event.knownEntries();
  }

  /** The event, or empty if the message could not be parsed; {@link #getCause} then says why. */
  public Optional<GapEvent> event() {
    return Optional.ofNullable(event);
  }

  /** The raw message from the gap topic; empty if it has no value or none could be read. */
  public String text() {
    return text;
  }

  /** The partition of the gap topic that holds the message. */
  public TopicPartition partition() {
    return partition;
  }

  /** The message's offset in {@link #partition}. */
  public long offset() {
    return offset;
  }
}
