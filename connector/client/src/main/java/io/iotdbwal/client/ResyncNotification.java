package io.iotdbwal.client;

import static io.iotdbwal.client.JsonFields.number;
import static io.iotdbwal.client.JsonFields.requiredNumber;
import static io.iotdbwal.client.JsonFields.requiredText;
import static io.iotdbwal.client.JsonFields.text;
import static io.iotdbwal.client.JsonFields.texts;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * News of a resync of one region, from the notification topic. The type, reason, causes and clear
 * are text, so that a newer connector can add values.
 *
 * @param id the same in all notifications of one resync
 * @param type {@code STARTED}, {@code IN_PROGRESS}, {@code COMPLETED}, {@code ABORTED}, or {@code
 *     SKIPPED} for a resync that the settings leave out, or a removed region that gets no delete
 * @param reason {@code initial}, {@code repair}, {@code load}, {@code request} or {@code drop}, as
 *     in the {@code source.snapshot} of its records
 * @param causes such as {@code gap} or {@code crash}
 * @param from the first time that it covers, in the cluster's unit. Null if unbounded or unknown
 * @param to the last time, likewise
 * @param rows the rows sent so far
 * @param clear the deletes that go before the rows: {@code "none"}, {@code "proven_deletes"},
 *     {@code "known_devices"} or {@code "whole_range"}
 * @param repairedGaps the {@link GapEvent#id ids} of the gaps that are now repaired
 * @param partlyRepairedGaps the ids of gaps whose rows were sent, but whose deletes may be lost
 * @param acknowledgedGaps the ids of gaps that an operator has closed without a repair. Empty
 *     unless the type is {@code ACKNOWLEDGED} and the reason {@code ack}, which belong to no resync
 * @param message for people: why it waits or has stopped, or what is still missing
 * @param term that of the region's owner, or null without owners
 */
public record ResyncNotification(
    String id,
    String type,
    String connector,
    @Nullable String cluster,
    long node,
    String region,
    @Nullable String database,
    String reason,
    List<String> causes,
    @Nullable Long from,
    @Nullable Long to,
    long rows,
    String clear,
    List<String> repairedGaps,
    List<String> partlyRepairedGaps,
    List<String> acknowledgedGaps,
    @Nullable String message,
    @Nullable Instant sentAt,
    @Nullable Long term) {

  public ResyncNotification {
    causes = List.copyOf(causes);
    repairedGaps = List.copyOf(repairedGaps);
    partlyRepairedGaps = List.copyOf(partlyRepairedGaps);
    acknowledgedGaps = List.copyOf(acknowledgedGaps);
  }

  /** As {@link #parse(String)}, for a record's value in UTF-8. */
  public static ResyncNotification parse(byte[] value) {
    return parse(new String(value, UTF_8));
  }

  /**
   * Parses a value as {@code JsonConverter} writes it, with or without its schema envelope. Unknown
   * fields are ignored.
   *
   * @throws IllegalArgumentException if the value is not a notification
   */
  public static ResyncNotification parse(String value) {
    JsonNode json = JsonFields.payload(value);
    Long sentAt = number(json, "sent_at");
    return new ResyncNotification(
        requiredText(json, "id"),
        requiredText(json, "type"),
        requiredText(json, "connector"),
        text(json, "cluster"),
        requiredNumber(json, "node"),
        requiredText(json, "region"),
        text(json, "database"),
        requiredText(json, "reason"),
        texts(json, "causes"),
        number(json, "from"),
        number(json, "to"),
        requiredNumber(json, "rows"),
        requiredText(json, "clear"),
        texts(json, "repaired_gaps"),
        texts(json, "partly_repaired_gaps"),
        json.has("acknowledged_gaps") ? texts(json, "acknowledged_gaps") : List.of(),
        text(json, "message"),
        sentAt == null ? null : Instant.ofEpochMilli(sentAt),
        number(json, "term"));
  }
}
