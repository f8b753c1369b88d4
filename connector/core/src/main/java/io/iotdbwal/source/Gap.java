package io.iotdbwal.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Skips with no published change between them.
 *
 * @param first the first position that was lost
 * @param end the first position after the loss
 * @param knownEntries entries known to be skipped, discarded fragments included
 * @param lostIndexes local search indexes known to be lost, or null if that cannot be told
 * @param files the most recent {@link #MAX_DETAILS}
 */
public record Gap(
    Position first,
    Position end,
    long skippedFiles,
    long knownEntries,
    boolean entriesUnknown,
    @Nullable Long lostIndexes,
    List<SkippedFile> files) {
  public static final int MAX_DETAILS = 8;
}
