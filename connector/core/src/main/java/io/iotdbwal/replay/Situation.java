package io.iotdbwal.replay;

import io.iotdbwal.io.FileStamp;
import org.jspecify.annotations.Nullable;

/**
 * What the rules know besides the finding.
 *
 * @param published the entries of the cursor's file, up to the last change that was handed out
 * @param heldIndex the search index of the held fragments, or null if none is held
 * @param gapOpen whether something was skipped since the last change
 * @param suspicion the last failure, unless the cursor has moved or caught up since
 */
record Situation(
    ReadCursor at,
    long published,
    @Nullable Long heldIndex,
    boolean gapOpen,
    @Nullable Suspicion suspicion,
    Listing listing,
    Finding.Tail tail,
    ReplaySettings settings) {

  /** A failure to read an entry. {@code stamp} is the file's state, or null if it is absent. */
  record Suspicion(long version, long entry, @Nullable FileStamp stamp) {}

  /** Whether the last request's end was not seen, because it is still to come or was skipped. */
  boolean requestMayContinue() {
    return at.index().open() || heldIndex != null || gapOpen;
  }
}
