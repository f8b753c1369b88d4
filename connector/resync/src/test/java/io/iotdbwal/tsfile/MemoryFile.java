package io.iotdbwal.tsfile;

import io.iotdbwal.io.OpenFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file's bytes, which counts how many of them are read. */
final class MemoryFile implements OpenFile {
  private final byte[] bytes;
  long bytesRead;

  MemoryFile(byte[] bytes) {
    this.bytes = bytes;
  }

  static MemoryFile of(Path file) throws IOException {
    return new MemoryFile(Files.readAllBytes(file));
  }

  byte[] copy() {
    return bytes.clone();
  }

  @Override
  public long size() {
    return bytes.length;
  }

  @Override
  public int read(long position, byte[] into, int offset, int length) {
    if (position >= bytes.length) {
      return -1;
    }
    int count = (int) Math.min(length, bytes.length - position);
    System.arraycopy(bytes, (int) position, into, offset, count);
    bytesRead += count;
    return count;
  }

  @Override
  public void close() {}
}
