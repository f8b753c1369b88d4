package io.iotdbwal.replay;

import io.iotdbwal.source.Contents;
import io.iotdbwal.source.Written;
import org.jspecify.annotations.Nullable;

/**
 * What the slot noted of a file before it evicted it. Whatever is not known is null.
 *
 * @param sealedEntries the number that a sound footer gave
 * @param unsealedEntries the number of entries, if the file had no footer and no partial entry
 * @param changesEnd the number of entries up to and including the last change
 */
public record EvictionNote(
    @Nullable Long sealedEntries,
    @Nullable Long unsealedEntries,
    @Nullable Long changesEnd,
    Written written,
    Contents contents) {
  public static final EvictionNote BLANK =
      new EvictionNote(null, null, null, Written.UNKNOWN, Contents.UNKNOWN);
}
