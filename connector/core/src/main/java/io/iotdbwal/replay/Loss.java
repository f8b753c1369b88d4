package io.iotdbwal.replay;

import io.iotdbwal.format.Entry;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Gap;
import io.iotdbwal.source.SkippedFile;
import io.iotdbwal.source.SkippedFile.Cause;
import io.iotdbwal.source.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one skip adds to a gap event.
 *
 * @param run a range of versions that comes before {@code files}, too long to list one by one
 * @param exception what the log shows with the skip
 * @param keepsEvidence whether the slot should keep the open file for the operator
 */
record Loss(
    Cause cause,
    @Nullable Run run,
    List<SkippedFile> files,
    Indexes indexes,
    @Nullable IOException exception,
    boolean keepsEvidence) {
  private static final long MAX_LISTED_VERSIONS = 10_000;

  /** Inclusive version ids. */
  record Run(long from, long through) {}

  /** What is known of the search indexes that were lost. */
  sealed interface Indexes {
    record Unknown() implements Indexes {}

    /** Everything up to a file's upper bound. {@code count} is null if a bound is unknown. */
    record Range(@Nullable Long count) implements Indexes {}

    record Single(long index) implements Indexes {}

    /** At most one for each of these entries. The next index that is read settles how many. */
    record PerEntry(long entries) implements Indexes {}
  }

  static Loss oversized(ReadCursor at, SourceFile file, Entry entry, int maxBytes) {
    String error =
        "The entry has %d bytes, and wal.entry.max.bytes is %d".formatted(entry.size(), maxBytes);
    return inFile(
        file.skipEntries(Cause.OVERSIZED_ENTRY, at.entry(), at.entry() + 1, error),
        new Indexes.Single(entry.searchIndex()),
        null,
        true);
  }

  /** The entries from the cursor up to one that can be read. */
  static Loss damagedEntries(
      ReadCursor at, SourceFile file, long until, Cause cause, IOException error) {
    return inFile(
        file.skipEntries(cause, at.entry(), until, Text.describe(error)),
        new Indexes.PerEntry(until - at.entry()),
        error,
        true);
  }

  /** An unknown number of entries, from the cursor up to a later segment. */
  static Loss damagedSegments(ReadCursor at, SourceFile file, Cause cause, IOException error) {
    return inFile(
        file.skipEntries(cause, at.entry(), null, Text.describe(error)),
        new Indexes.PerEntry(Integer.MAX_VALUE),
        error,
        true);
  }

  /** The rest of a file. {@code entries} is its total, if known. */
  static Loss damagedRest(
      ReadCursor at, SourceFile file, @Nullable Long entries, Cause cause, IOException error) {
    return inFile(
        file.skipEntries(cause, at.entry(), entries, Text.describe(error)),
        indexesThrough(at, file.searchIndexThrough()),
        error,
        true);
  }

  /** The rest of a file. */
  static Loss evicted(ReadCursor at, SourceFile file, EvictionNote note) {
    // Gap events have always carried this wording, and consumers may match it.
    String error = "The slot let the file go to stay within its limits";
    return inFile(
        file.skipEntries(Cause.SLOT_LIMIT, at.entry(), note.sealedEntries(), error)
            .with(note.contents()),
        indexesThrough(at, file.searchIndexThrough()),
        null,
        false);
  }

  /** A file whose successor's start index went back. Where it was cut is not known. */
  static Loss evictedAndRewound(ReadCursor at, SourceFile file, EvictionNote note) {
    String error =
        "The slot evicted the file, and the search index went back from %d to %d"
            .formatted(at.index().last(), file.searchIndexThrough());
    return inFile(
        file.skipEntries(Cause.REWOUND, 0, null, error).with(note.contents()),
        new Indexes.Unknown(),
        null,
        false);
  }

  /** What was cut from a file after it was published. */
  static Loss cutBack(
      ReadCursor at, SourceFile file, long entries, long published, boolean damaged) {
    String error =
        "The file was cut back to %d entries after %d were published".formatted(entries, published);
    Long through = file.searchIndexThrough();
    return inFile(
        file.skipEntries(Cause.REWOUND, entries, null, error),
        through != null && through > at.index().last()
            ? indexesThrough(at, through)
            : new Indexes.Unknown(),
        null,
        damaged);
  }

  /** The versions from the cursor's up to the next that exists. */
  static Loss missing(ReadCursor at, WalFileName next) {
    String error = "The file was deleted before it was read";
    long through = next.startIndex();
    return versions(
        at, next.version() - 1, Cause.MISSING, error, through, indexesThrough(at, through));
  }

  /** The versions from the cursor's up to the next that exists, whose start index went back. */
  static Loss missingAndRewound(ReadCursor at, WalFileName next) {
    String error =
        "The file is gone, and the search index went back from %d to %d"
            .formatted(at.index().last(), next.startIndex());
    return versions(
        at, next.version() - 1, Cause.REWOUND, error, next.startIndex(), new Indexes.Unknown());
  }

  /** The versions of a removed region from the cursor's through the last that was seen. */
  static Loss removedFiles(ReadCursor at, long last) {
    String error = "The region was removed with this file unread";
    return versions(at, last, Cause.REGION_REMOVED, error, null, new Indexes.Unknown());
  }

  /** Whatever a removed region had from the cursor on. */
  static Loss removedUnwatched(ReadCursor at) {
    String error =
        "The region was removed while no slot kept its files. Whatever IoTDB logged from here on"
            + " is lost";
    return versions(at, at.file(), Cause.REGION_REMOVED, error, null, new Indexes.Unknown());
  }

  private static Loss inFile(
      SkippedFile file, Indexes indexes, @Nullable IOException exception, boolean keepsEvidence) {
    return new Loss(file.cause(), null, List.of(file), indexes, exception, keepsEvidence);
  }

  private static Loss versions(
      ReadCursor at, long last, Cause cause, String error, @Nullable Long through, Indexes lost) {
    long start = at.mark().startIndex();
    long known = start == Checkpoint.UNKNOWN ? at.index().last() : start;
    Long after = known == Checkpoint.UNKNOWN ? null : known;
    Run run =
        last - at.file() >= MAX_LISTED_VERSIONS ? new Run(at.file(), last - Gap.MAX_DETAILS) : null;
    List<SkippedFile> files = new ArrayList<>();
    for (long version = run == null ? at.file() : run.through() + 1; version <= last; version++) {
      boolean first = version == at.file();
      files.add(
          new SourceFile(null, version, first ? after : null, version == last ? through : null)
              .skipEntries(cause, first ? at.entry() : 0, null, error));
    }
    return new Loss(cause, run, files, lost, null, false);
  }

  private static Indexes indexesThrough(ReadCursor at, @Nullable Long through) {
    long last = at.index().last();
    return new Indexes.Range(
        through == null || last == Checkpoint.UNKNOWN ? null : Math.max(0, through - last));
  }
}
