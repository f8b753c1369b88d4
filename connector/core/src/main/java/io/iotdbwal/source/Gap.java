package io.iotdbwal.source;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Skips with no published change between them.
 *
 * @param first the first position that was lost
 * @param end the first position after the loss
 * @param knownEntries entries known to be skipped, discarded fragments included
 * @param lostIndexes local search indexes known to be lost, or null if that cannot be told
 * @param files the most recent {@link #MAX_DETAILS}
 * @param damagedThrough the highest version whose file may be damaged for IoTDB too, or -1
 * @param contents of all its evicted files, or null if it has none
 */
public record Gap(
    Position first,
    Position end,
    long skippedFiles,
    long knownEntries,
    boolean entriesUnknown,
    @Nullable Long lostIndexes,
    List<SkippedFile> files,
    long damagedThrough,
    Set<SkippedFile.Cause> causes,
    Written written,
    @Nullable Contents contents) {
  public static final int MAX_DETAILS = 8;

  /** Whether the region's folder is gone, so that no resync can bring anything back. */
  public boolean endsRegion() {
    return files.stream().anyMatch(file -> file.cause() == SkippedFile.Cause.REGION_REMOVED);
  }

  public Gap with(Written known) {
    return with(files, known, contents);
  }

  /** The same, naming only the devices whose path or table passes a test. */
  public Gap naming(Predicate<String> targets) {
    List<SkippedFile> named =
        files.stream()
            .map(
                file -> file.contents() == null ? file : file.with(file.contents().naming(targets)))
            .toList();
    return with(named, written, contents == null ? null : contents.naming(targets));
  }

  /** The same for a gap that is found again after a crash. */
  public String id(RegionIdentity region) {
    // Not %d, whose digits follow the worker's locale.
    return "%s/%s/%s/%s/%s/%s"
        .formatted(
            region.partition(),
            first.epoch(),
            first.file(),
            first.entry(),
            first.row(),
            first.column());
  }

  private Gap with(List<SkippedFile> details, Written times, @Nullable Contents summary) {
    return new Gap(
        first,
        end,
        skippedFiles,
        knownEntries,
        entriesUnknown,
        lostIndexes,
        details,
        damagedThrough,
        causes,
        times,
        summary);
  }
}
