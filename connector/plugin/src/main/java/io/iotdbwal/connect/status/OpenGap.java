package io.iotdbwal.connect.status;

import io.iotdbwal.source.Contents;
import io.iotdbwal.source.Gap;
import io.iotdbwal.source.RegionIdentity;
import io.iotdbwal.source.SkippedFile;
import io.iotdbwal.source.Written;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A gap that is not wholly repaired. The names of the components are a stored format.
 *
 * @param key new if the gap is found again and has grown, so that no acknowledgement covers a later
 *     loss
 * @param id that of its event, or for a summary one that no event has
 * @param count the number of gaps, which is above 1 only for a summary
 * @param detectedAt milliseconds since 1970, or null if the slot has no record of the gap
 * @param detail what was found in the last skipped file
 */
public record OpenGap(
    String key,
    String id,
    long count,
    boolean partlyRepaired,
    List<String> causes,
    @Nullable Long detectedAt,
    long skippedFiles,
    Written written,
    @Nullable Contents contents,
    String detail) {
  private static final String SUMMARY = "/earlier";
  private static final int MAX_DETAIL = 500;

  static OpenGap of(RegionIdentity region, Gap gap, long now) {
    String error = gap.files().isEmpty() ? "" : gap.files().get(gap.files().size() - 1).error();
    return new OpenGap(
        newKey(),
        gap.id(region),
        1,
        false,
        gap.causes().stream().sorted().map(SkippedFile.Cause::label).toList(),
        now,
        gap.skippedFiles(),
        gap.written(),
        gap.contents(),
        error.substring(0, Math.min(MAX_DETAIL, error.length())));
  }

  /** Stands for the skips that a region's counters show, but that were never noted. */
  static OpenGap unrecorded(RegionIdentity region, long skippedFiles) {
    return new OpenGap(
        newKey(),
        summaryId(region),
        1,
        false,
        List.of("unknown"),
        null,
        skippedFiles,
        Written.UNKNOWN,
        null,
        "The region's counters show earlier gaps. Their events are on the gap topic");
  }

  /** Whether this stands for gaps that no notification will name. */
  public boolean isSummary() {
    return id.endsWith(SUMMARY);
  }

  private static String summaryId(RegionIdentity region) {
    return region.partition() + SUMMARY;
  }

  /** A summary of this gap and a later one. No notification names it, so only an ack closes it. */
  OpenGap plus(RegionIdentity region, OpenGap later) {
    return new OpenGap(
        newKey(),
        summaryId(region),
        count + later.count,
        partlyRepaired && later.partlyRepaired,
        Stream.concat(causes.stream(), later.causes.stream()).distinct().toList(),
        later.detectedAt,
        skippedFiles + later.skippedFiles,
        new Written(written.from(), later.written.to()),
        null,
        "A summary of earlier gaps. Their events are on the gap topic");
  }

  OpenGap afterPartialRepair() {
    return new OpenGap(
        key, id, count, true, causes, detectedAt, skippedFiles, written, contents, detail);
  }

  private static String newKey() {
    return UUID.randomUUID().toString();
  }
}
