package io.iotdbwal.client;

import static io.iotdbwal.client.JsonFields.number;
import static io.iotdbwal.client.JsonFields.requiredNumber;
import static io.iotdbwal.client.JsonFields.requiredText;
import static io.iotdbwal.client.JsonFields.text;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.client.GapEvent.FileDetail;
import io.iotdbwal.client.GapEvent.Totals;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses a gap event as {@code JsonConverter} writes it, with or without its schema envelope. */
final class GapEventParser {
  private GapEventParser() {}

  /** The positions are null in the events of a connector that does not send them. */
  record Parsed(GapEvent event, @Nullable WalPosition start, @Nullable WalPosition end) {}

  /**
   * Parses an event, ignoring unknown fields.
   *
   * @throws IllegalArgumentException if the text is not a gap event
   */
  static Parsed parse(String text) {
    JsonNode event = JsonFields.payload(text);
    return new Parsed(event(event), position(event.path("start")), position(event.path("end")));
  }

  private static GapEvent event(JsonNode event) {
    Long detectedAt = number(event, "detected_at");
    return new GapEvent(
        requiredText(event, "id"),
        text(event, "severity"),
        requiredText(event, "connector"),
        text(event, "cluster"),
        requiredNumber(event, "node"),
        requiredText(event, "region"),
        text(event, "database"),
        detectedAt == null ? null : Instant.ofEpochMilli(detectedAt),
        requiredNumber(event, "skipped_files"),
        requiredNumber(event, "known_entries"),
        event.path("entries_unknown").asBoolean(true),
        number(event, "search_index_gap"),
        totals(event.path("totals")),
        files(event.path("files")));
  }

  private static @Nullable WalPosition position(JsonNode position) {
    if (!position.isObject()) {
      return null;
    }
    return new WalPosition(
        requiredNumber(position, "epoch"),
        requiredNumber(position, "file"),
        requiredNumber(position, "entry"),
        requiredNumber(position, "row"),
        requiredNumber(position, "column"));
  }

  private static @Nullable Totals totals(JsonNode totals) {
    if (!totals.isObject()) {
      return null;
    }
    return new Totals(
        requiredNumber(totals, "file_gap"),
        requiredNumber(totals, "file_gap_entries"),
        requiredNumber(totals, "wal_gap"));
  }

  private static List<FileDetail> files(JsonNode files) {
    List<FileDetail> details = new ArrayList<>();
    for (JsonNode file : files) {
      details.add(
          new FileDetail(
              requiredText(file, "cause"),
              text(file, "path"),
              number(file, "version"),
              number(file, "search_index_after"),
              number(file, "search_index_through"),
              number(file, "from_entry"),
              number(file, "to_entry"),
              number(file, "entries"),
              text(file, "error")));
    }
    return details;
  }
}
