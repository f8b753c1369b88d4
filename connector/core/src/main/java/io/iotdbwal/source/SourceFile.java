package io.iotdbwal.source;

import io.iotdbwal.source.SkippedFile.Cause;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The file that changes came from, as a gap event names it. Whatever is not known is null.
 *
 * @param path where IoTDB has the file, or had it
 * @param searchIndexAfter the file's search indexes lie above this
 * @param searchIndexThrough the file's search indexes reach up to this
 */
public record SourceFile(
    @Nullable Path path,
    long version,
    @Nullable Long searchIndexAfter,
    @Nullable Long searchIndexThrough) {

  /** Describes skipped entries. {@code until} is the first that is not skipped, if known. */
  public SkippedFile skipEntries(Cause cause, long from, @Nullable Long until, String error) {
    return until == null
        ? skip(cause, from, null, null, error)
        : skip(cause, from, until - 1, until - from, error);
  }

  /** Describes a skipped row, which does not count as an entry. */
  public SkippedFile skipRow(Cause cause, long entry, String error) {
    return skip(cause, entry, entry, 0L, error);
  }

  private SkippedFile skip(
      Cause cause, long from, @Nullable Long to, @Nullable Long entries, String error) {
    return new SkippedFile(
        cause, path, version, searchIndexAfter, searchIndexThrough, from, to, entries, error, null);
  }
}
