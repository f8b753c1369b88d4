package io.iotdbwal.source;

import io.iotdbwal.io.Text;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What was skipped of one file. Whatever is not known is null.
 *
 * @param searchIndexAfter the whole file's indexes lie above this
 * @param searchIndexThrough the whole file's indexes reach up to this
 * @param toEntry the last entry skipped
 * @param contents of the whole file, if the slot evicted it
 */
public record SkippedFile(
    Cause cause,
    @Nullable Path path,
    long version,
    @Nullable Long searchIndexAfter,
    @Nullable Long searchIndexThrough,
    long fromEntry,
    @Nullable Long toEntry,
    @Nullable Long entries,
    String error,
    @Nullable Contents contents) {

  /** Why something was skipped. */
  public enum Cause {
    TRUNCATED,
    CORRUPT,
    OVERSIZED_ENTRY,
    OVERSIZED_RECORD,
    MISSING,
    REWOUND,
    REGION_REMOVED,
    SLOT_LIMIT,
    HANDOVER;

    /** The name in events and logs. */
    public String label() {
      return Text.label(this);
    }
  }

  /** The same, of an evicted file. */
  public SkippedFile with(@Nullable Contents found) {
    return new SkippedFile(
        cause,
        path,
        version,
        searchIndexAfter,
        searchIndexThrough,
        fromEntry,
        toEntry,
        entries,
        error,
        found);
  }
}
