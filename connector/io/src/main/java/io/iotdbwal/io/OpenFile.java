package io.iotdbwal.io;

import java.io.Closeable;
import java.io.IOException;

/** A file open for positional reads. It stays readable when its name is deleted. */
public interface OpenFile extends Closeable {
  long size() throws IOException;

  /** Reads up to {@code length} bytes. Returns their number, or -1 at the end of the file. */
  int read(long position, byte[] into, int offset, int length) throws IOException;
}
