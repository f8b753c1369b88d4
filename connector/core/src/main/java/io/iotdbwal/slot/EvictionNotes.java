package io.iotdbwal.slot;

import io.iotdbwal.format.Buffers;
import io.iotdbwal.format.CorruptWalException;
import io.iotdbwal.format.Entry;
import io.iotdbwal.format.UnsupportedWalException;
import io.iotdbwal.format.WalFileReader;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.OpenFile;
import io.iotdbwal.replay.EvictionNote;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Takes the note of a file that is about to be evicted, and stores it. */
final class EvictionNotes {
  private static final String CHANGES_END = "changes_end";
  private static final String UNSEALED_ENTRIES = "unsealed_entries";

  /**
   * A larger sealed file that no reader has reached is read only up to its first change, since the
   * disk may be filling up.
   */
  private static final long MAX_SCAN_BYTES = 1 << 20;

  private EvictionNotes() {}

  static EvictionNote take(Disk disk, Path path, String database, boolean reached)
      throws IOException {
    try (OpenFile file = disk.open(path)) {
      WalFileReader reader = new WalFileReader(file, database, new Buffers());
      Long changesEnd = changesEnd(reader, reached);
      OptionalLong sealed = reader.sealedEntries();
      if (sealed.isPresent()) {
        return new EvictionNote(sealed.getAsLong(), null, changesEnd);
      }
      boolean whole = changesEnd != null && (reader.empty() || reader.atBoundary());
      return whole ? new EvictionNote(null, reader.entry(), changesEnd) : EvictionNote.BLANK;
    }
  }

  static void write(Disk disk, Path file, EvictionNote note) throws IOException {
    Map<String, Long> fields = new HashMap<>();
    fields.compute(SlotLayout.NOTE_ENTRIES, (key, absent) -> note.sealedEntries());
    fields.compute(UNSEALED_ENTRIES, (key, absent) -> note.unsealedEntries());
    fields.compute(CHANGES_END, (key, absent) -> note.changesEnd());
    SlotMetadata.write(disk, file, fields);
  }

  static EvictionNote read(Disk disk, Path file) throws IOException {
    Properties fields = SlotMetadata.read(disk, file);
    return fields == null
        ? EvictionNote.BLANK
        : new EvictionNote(
            SlotMetadata.number(fields, SlotLayout.NOTE_ENTRIES),
            SlotMetadata.number(fields, UNSEALED_ENTRIES),
            SlotMetadata.number(fields, CHANGES_END));
  }

  private static @Nullable Long changesEnd(WalFileReader reader, boolean reached)
      throws IOException {
    long end = 0;
    try {
      for (Entry entry = reader.next(0); entry != null; entry = reader.next(0)) {
        if (entry.type().isChange()) {
          if (!reached && reader.size() > MAX_SCAN_BYTES && reader.sealedEntries().isPresent()) {
            return null;
          }
          end = reader.entry();
        }
      }
    } catch (CorruptWalException | UnsupportedWalException e) {
      return null;
    }
    return reader.ended() || reader.sealedEntries().isEmpty() ? end : null;
  }
}
