package io.iotdbwal.format;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.OpenFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * What can be told of a file without decoding it.
 *
 * @param entries from the footer, so null unless the file has a valid one
 * @param firstChange a hash of the first change, or 0 if the file has none
 */
public record FileSummary(@Nullable Long entries, long firstChange) {
  /** Of a larger change, the hash has only the header and the size. */
  private static final int MAX_HASHED_BYTES = 1 << 20;

  public static FileSummary of(Disk disk, Path path, String database) throws IOException {
    try (OpenFile file = disk.open(path)) {
      WalFileReader reader = new WalFileReader(file, database, new Buffers());
      long hash = hashFirstChange(reader);
      OptionalLong entries = reader.sealedEntries();
      return new FileSummary(entries.isPresent() ? entries.getAsLong() : null, hash);
    }
  }

  private static long hashFirstChange(WalFileReader reader) throws IOException {
    try {
      for (Entry entry = reader.next(MAX_HASHED_BYTES);
          entry != null;
          entry = reader.next(MAX_HASHED_BYTES)) {
        if (entry.type().isChange()) {
          CRC32 content = new CRC32();
          if (entry.hasBody()) {
            content.update(entry.body().array, 0, (int) entry.size());
          }
          return entry.fingerprint() << Integer.SIZE | content.getValue();
        }
      }
      return 0;
    } catch (CorruptWalException | UnsupportedWalException e) {
      return 0; // Replay reports the damage.
    }
  }
}
