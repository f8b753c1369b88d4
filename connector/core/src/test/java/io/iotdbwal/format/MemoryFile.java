package io.iotdbwal.format;

import io.iotdbwal.io.OpenFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A file in memory, of which only a part may be visible yet. */
final class MemoryFile implements OpenFile {
  static final String DATABASE = "plant";

  private final byte[] bytes;
  int visible;

  MemoryFile(byte[] bytes) {
    this.bytes = bytes;
    this.visible = bytes.length;
  }

  /** Every entry that the reader has now. */
  static List<Entry> entries(WalFileReader reader, int maxBytes) throws IOException {
    List<Entry> entries = new ArrayList<>();
    for (Entry entry = reader.next(maxBytes); entry != null; entry = reader.next(maxBytes)) {
      entries.add(entry);
    }
    return entries;
  }

  static List<Entry> entries(byte[] file) throws IOException {
    return entries(new MemoryFile(file).reader(), Integer.MAX_VALUE);
  }

  WalFileReader reader() {
    return new WalFileReader(this, DATABASE, new Buffers());
  }

  @Override
  public long size() {
    return visible;
  }

  @Override
  public int read(long position, byte[] into, int offset, int length) {
    if (position >= visible) {
      return -1;
    }
    int count = (int) Math.min(length, visible - position);
    System.arraycopy(bytes, (int) position, into, offset, count);
    return count;
  }

  @Override
  public void close() {}
}
