package io.iotdbwal.model;

import io.iotdbwal.testing.Entries;
import io.iotdbwal.testing.FileName;
import io.iotdbwal.testing.WalWriter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What the server has logged in one file, and what has happened to that file. */
final class LogFile {
  private static final int SMALL_SEGMENT_BYTES = 50;
  private static final int MEMTABLE_ID_AT = 1;

  final Generation generation;
  final List<Batch> batches = new ArrayList<>();
  FileName name;
  boolean sealed;

  /** How many of the last batch's bytes are still to be written. */
  int tornBytes;

  /** Whether an accident has left no more than the magic. */
  boolean emptied;

  boolean replacedByCopy;

  /** Whether the connector had a chance to see this file: see {@link Server#noteSeen}. */
  boolean seen;

  /** Whether it had such a chance after the file's crash repair. */
  boolean seenSinceRepair;

  /** Entries that are written together, and that crash repair keeps or drops together. */
  record Batch(long searchIndex, byte[]... entries) {}

  LogFile(Generation generation, FileName name) {
    this.generation = generation;
    this.name = name;
  }

  /** Gives the changes the memtable id of their generation, as a server never reuses one. */
  void add(long searchIndex, byte[]... entries) {
    for (byte[] entry : entries) {
      if (!Arrays.equals(entry, Entries.separator())) {
        ByteBuffer.wrap(entry).putLong(MEMTABLE_ID_AT, generation.number + 1L);
      }
    }
    batches.add(new Batch(searchIndex, entries));
  }

  int entries() {
    return batches.stream().mapToInt(batch -> batch.entries().length).sum();
  }

  /** The last search index that was logged in this file or before it. */
  long lastIndex() {
    return batches.stream().mapToLong(Batch::searchIndex).reduce(name.startIndex(), Math::max);
  }

  boolean hasIndexedEntry() {
    return batches.stream().anyMatch(batch -> batch.searchIndex() != Entries.NO_INDEX);
  }

  byte[] bytes(int format, boolean smallSegments) {
    WalWriter writer = new WalWriter(format);
    for (Batch batch : batches) {
      if (replacedByCopy) {
        Arrays.stream(batch.entries()).forEach(writer::segment);
      } else if (smallSegments) {
        writer.segments(SMALL_SEGMENT_BYTES, true, batch.entries());
      } else {
        writer.segment(batch.entries());
      }
    }
    byte[] whole = sealed ? writer.sealed() : writer.live();
    return Arrays.copyOf(whole, whole.length - tornBytes);
  }
}
