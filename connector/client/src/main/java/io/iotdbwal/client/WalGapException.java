package io.iotdbwal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.iotdbwal.client.GapEvent.FileDetail;
import io.iotdbwal.client.GapEventParser.Parsed;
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
  private final @Nullable WalPosition start;
  private final @Nullable WalPosition end;
  private final boolean eventsLost;

  private WalGapException(
      String message,
      @Nullable Throwable cause,
      TopicPartition partition,
      long offset,
      String text,
      @Nullable Parsed parsed,
      boolean eventsLost) {
    super(message, cause);
    this.partition = partition;
    this.offset = offset;
    this.text = text;
    this.event = parsed == null ? null : parsed.event();
    this.start = parsed == null ? null : parsed.start();
    this.end = parsed == null ? null : parsed.end();
    this.eventsLost = eventsLost;
  }

  static WalGapException of(ConsumerRecord<?, ?> record) {
    TopicPartition partition = new TopicPartition(record.topic(), record.partition());
    Object value = record.value();
    String text =
        value instanceof byte[] bytes
            ? new String(bytes, UTF_8)
            : value == null ? "" : value.toString();
    try {
      Parsed parsed = GapEventParser.parse(text);
      return new WalGapException(
          describe(parsed.event()), null, partition, record.offset(), text, parsed, false);
    } catch (IllegalArgumentException e) {
      return unreadable(partition, record.offset(), text, e);
    }
  }

  static WalGapException unreadable(
      TopicPartition partition, long offset, String text, Exception cause) {
    String message =
        "WAL gap of unknown extent: cannot read the event at offset %d of %s (%s)"
            .formatted(offset, partition, cause.getMessage());
    return new WalGapException(message, cause, partition, offset, text, null, false);
  }

  /** The partition was to be read at {@code offset}, and is read from {@code beginning} instead. */
  static WalGapException eventsLost(TopicPartition partition, long offset, long beginning) {
    String what =
        offset < beginning
            ? "Kafka deleted offsets %s to %s of %s before they were read. Set retention.ms=-1 on it"
                .formatted(offset, beginning - 1, partition)
            : "%s no longer reaches offset %s, so it was recreated or cut back. It is read again"
                .formatted(partition, offset);
    String message =
        "WAL gaps may have gone unreported: " + what + ". The worker's log lists every gap";
    return new WalGapException(message, null, partition, offset, "", null, true);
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

  /**
   * The event. It is empty if {@link #eventsLost}, or if the message could not be parsed, in which
   * case {@link #getCause} says why.
   */
  public Optional<GapEvent> event() {
    return Optional.ofNullable(event);
  }

  /** The first position that was lost. Null with no event, or one from an older connector. */
  public @Nullable WalPosition start() {
    return start;
  }

  /**
   * The position at which the region continues, which is not lost and can be in a later epoch. Of
   * two events with one id, the one with the later end covers the other. Null if {@link #start} is.
   */
  public @Nullable WalPosition end() {
    return end;
  }

  /**
   * Whether this stands for messages of the gap topic that Kafka no longer has, and not for one
   * message. Which regions they were about is unknown.
   */
  public boolean eventsLost() {
    return eventsLost;
  }

  /** The raw message from the gap topic; empty if it has no value or none could be read. */
  public String text() {
    return text;
  }

  /** The partition of the gap topic that holds the message. */
  public TopicPartition partition() {
    return partition;
  }

  /** The message's offset in {@link #partition}, or the first one that could not be read. */
  public long offset() {
    return offset;
  }
}
