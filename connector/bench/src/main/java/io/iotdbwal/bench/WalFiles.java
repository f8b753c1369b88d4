package io.iotdbwal.bench;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.Insert;
import io.iotdbwal.format.Buffers;
import io.iotdbwal.format.Entry;
import io.iotdbwal.format.EntryDecoder;
import io.iotdbwal.format.WalFileReader;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.OpenFile;
import io.iotdbwal.node.WalFileName;
import java.io.IOException;
import java.nio.file.Path;

/** Reads a region's sealed files with the connector's decoder. */
final class WalFiles {
  /** Kept from read to read, as a task keeps its own. Only one thread reads. */
  private static final Buffers BUFFERS = new Buffers();

  private WalFiles() {}

  interface Visitor {
    void insert(long file, long entry, long searchIndex, Insert insert);
  }

  /**
   * Reads and decompresses, and finds the entries, but keeps none. Returns how many are changes.
   */
  static long countChanges(Path region) throws IOException {
    long changes = 0;
    for (WalFileName name : RecordedBacklog.sealed(region)) {
      try (OpenFile file = Disk.LOCAL.open(region.resolve(name.toString()))) {
        WalFileReader reader = new WalFileReader(file, "", BUFFERS);
        for (Entry entry = reader.next(0); entry != null; entry = reader.next(0)) {
          changes += entry.type().isChange() ? 1 : 0;
        }
        reader.recycle();
      }
    }
    return changes;
  }

  static void read(Path region, Visitor visitor) throws IOException {
    EntryDecoder decoder = new EntryDecoder();
    for (WalFileName name : RecordedBacklog.sealed(region)) {
      try (OpenFile file = Disk.LOCAL.open(region.resolve(name.toString()))) {
        // The database's name matters only to deletes.
        WalFileReader reader = new WalFileReader(file, "", BUFFERS);
        Entry entry;
        while ((entry = reader.next(Integer.MAX_VALUE)) != null) {
          if (entry.hasBody()) {
            for (Change change : decoder.decode(entry)) {
              visitor.insert(
                  name.version(), reader.entry() - 1, entry.searchIndex(), (Insert) change);
            }
          }
        }
        reader.recycle();
      }
    }
  }
}
