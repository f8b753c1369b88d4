package io.iotdbwal.replay;

import io.iotdbwal.io.FileStamp;
import io.iotdbwal.node.WalFileName;
import org.jspecify.annotations.Nullable;

/**
 * What the rules know besides the finding.
 *
 * @param published the entries of the cursor's file, up to the last change that was handed out, by
 *     this task or by one whose offset was not stored
 * @param heldIndex the search index of the held fragments, or null if none is held
 * @param heldMillis for how long the first of them has been held
 * @param gapOpen whether something was skipped since the last change
 * @param suspicion the last failure, unless the cursor has moved or caught up since
 * @param suspectedMillis how long ago that failure first occurred
 * @param ifRecreated how the cursor's folder ended, should the listing be of another
 */
record Situation(
    ReadCursor at,
    long published,
    @Nullable Long heldIndex,
    long heldMillis,
    boolean gapOpen,
    @Nullable Suspicion suspicion,
    long suspectedMillis,
    Listing listing,
    Listing.Removal ifRecreated,
    Finding.Tail tail,
    ReplaySettings settings) {

  /** A failure to read an entry. {@code stamp} is the file's state, or null if it is absent. */
  record Suspicion(long version, long entry, @Nullable FileStamp stamp) {}

  /** The same, with what the name of the cursor's file adds to the cursor. */
  Situation knowing(WalFileName name) {
    return new Situation(
        at.knowing(name),
        published,
        heldIndex,
        heldMillis,
        gapOpen,
        suspicion,
        suspectedMillis,
        listing,
        ifRecreated,
        tail,
        settings);
  }

  /** Whether the last request's end was not seen, because it is still to come or was skipped. */
  boolean requestMayContinue() {
    return at.index().open() || heldIndex != null || gapOpen;
  }

  /** Whether a change that followed the last one read would have had a higher search index. */
  boolean indexesWouldShowMore() {
    return at.index().last() > 0 && !at.index().unindexed() && !requestMayContinue();
  }
}
