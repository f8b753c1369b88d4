package io.iotdbwal.format;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.Insert;
import java.io.IOException;

/** Jazzer's target. Whatever the bytes, a file is read, found corrupt or refused. */
public final class DecoderFuzzer {
  private DecoderFuzzer() {}

  public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
    read(bytes);
  }

  /** Reads as replay does, first half a file and then all. Returns the rows and deletes found. */
  static long read(byte[] bytes) throws IOException {
    MemoryFile file = new MemoryFile(bytes);
    WalFileReader reader = file.reader();
    try {
      file.visible = bytes.length / 2;
      long rows = drain(reader);
      reader.park();
      file.visible = bytes.length;
      reader.refresh();
      rows += drain(reader);
      reader.salvage();
      return rows + drain(reader);
    } catch (UnsupportedWalException e) {
      return 0;
    }
  }

  private static long drain(WalFileReader reader) throws IOException {
    EntryDecoder decoder = new EntryDecoder();
    long rows = 0;
    while (true) {
      long before = reader.entry();
      try {
        Entry entry = reader.next(1 << 20);
        if (entry == null) {
          return rows;
        }
        if (entry.hasBody()) {
          rows += decoder.decode(entry).stream().mapToLong(DecoderFuzzer::touch).sum();
        }
      } catch (CorruptWalException e) {
        if (!reader.skipDamaged()) {
          return rows;
        }
      }
      if (reader.entry() <= before) {
        throw new AssertionError("The reader stands still at entry " + before);
      }
    }
  }

  private static long touch(Change change) {
    if (change instanceof Insert insert) {
      for (int row = 0; row < insert.rows(); row++) {
        insert.time(row);
        for (int column = 0; column < insert.columns().size(); column++) {
          insert.length(row, column);
          insert.value(row, column);
        }
      }
    }
    return change.rows();
  }
}
