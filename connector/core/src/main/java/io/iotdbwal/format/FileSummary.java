package io.iotdbwal.format;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.OpenFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What can be told of a file without decoding it.
 *
 * @param entries from the footer, so null unless the file has a valid one
 * @param fingerprint of the first change, or 0 if the file has none
 */
public record FileSummary(@Nullable Long entries, long fingerprint) {
  public static FileSummary of(Disk disk, Path path, String database) throws IOException {
    try (OpenFile file = disk.open(path)) {
      WalFileReader reader = new WalFileReader(file, database, new Buffers());
      long fingerprint = firstChange(reader);
      OptionalLong entries = reader.sealedEntries();
      return new FileSummary(entries.isPresent() ? entries.getAsLong() : null, fingerprint);
    }
  }

  private static long firstChange(WalFileReader reader) throws IOException {
    try {
      for (Entry entry = reader.next(0); entry != null; entry = reader.next(0)) {
        if (entry.type().isChange()) {
          return entry.fingerprint();
        }
      }
      return 0;
    } catch (CorruptWalException | UnsupportedWalException e) {
      return 0; // Replay reports the damage.
    }
  }
}
