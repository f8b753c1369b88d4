package io.iotdbwal.slot;

import io.iotdbwal.node.WalFileName;
import io.iotdbwal.replay.EvictionNote;
import io.iotdbwal.source.Contents;
import io.iotdbwal.source.Written;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A region's evicted files that the stored offset has not passed. */
public record Evictions(long files, Written written, Contents contents) {
  /** Null if there are none. */
  static @Nullable Evictions of(RegionSlot region) throws IOException {
    Evictions all = null;
    for (Generation generation : region.generations().values()) {
      for (WalFileName name : generation.content().evicted()) {
        EvictionNote note = generation.readNote(name);
        all =
            all == null
                ? new Evictions(1, note.written(), note.contents())
                : new Evictions(
                    all.files + 1,
                    new Written(all.written.from(), note.written().to()),
                    all.contents.plus(note.contents()));
      }
    }
    return all;
  }
}
