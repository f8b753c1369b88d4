package io.iotdbwal.client;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says which part of a region's WAL did not reach Kafka. What is not known is null.
 *
 * @param id the same for every delivery of one gap. A later delivery can cover more: see {@link
 *     WalGapException#end}
 * @param knownEntries a lower bound on the loss: zero does not mean that nothing was lost
 * @param entriesUnknown whether more than {@code knownEntries} may be lost
 * @param searchIndexGap local search indexes lost: about one for each write request, not for each
 *     row
 * @param files the last eight skipped files at most; the worker's log lists all of them
 */
public record GapEvent(
    String id,
    @Nullable String severity,
    String connector,
    @Nullable String cluster,
    long node,
    String region,
    @Nullable String database,
    @Nullable Instant detectedAt,
    long skippedFiles,
    long knownEntries,
    boolean entriesUnknown,
    @Nullable Long searchIndexGap,
    @Nullable Totals totals,
    List<FileDetail> files) {

  public GapEvent {
    files = List.copyOf(files);
  }

  /**
   * Parses a value of the gap topic as {@code JsonConverter} writes it, with or without its schema
   * envelope. Unknown fields are ignored.
   *
   * @throws IllegalArgumentException if the value is not a gap event
   */
  public static GapEvent parse(String value) {
    return GapEventParser.parse(value).event();
  }

  /** The region's cumulative gap counters, this gap included. */
  public record Totals(long fileGap, long fileGapEntries, long walGap) {}

  /**
   * One file that was skipped, whole or in part.
   *
   * @param cause such as {@code truncated}; text, so that a newer connector can add causes
   */
  public record FileDetail(
      String cause,
      @Nullable String path,
      @Nullable Long version,
      @Nullable Long searchIndexAfter,
      @Nullable Long searchIndexThrough,
      @Nullable Long fromEntry,
      @Nullable Long toEntry,
      @Nullable Long entries,
      @Nullable String error) {}
}
