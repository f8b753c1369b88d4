package io.iotdbwal.tsfile;

import io.iotdbwal.io.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.apache.tsfile.exception.encrypt.EncryptException;

/** A sealed file's bytes. Checks every range, and names the file in every failure. */
final class FileContent {
  private static final int READ_AHEAD = 4096;

  /** Index nodes, series and chunks are read in turns, and each lie in a part of their own. */
  private static final int CACHED_READS = 4;

  interface Task<T> {
    T run() throws IOException;
  }

  private static final class UnreadableException extends IOException {
    UnreadableException(String message, Throwable cause) {
      super(message, cause);
    }
  }

  private final SealedFile file;
  private final long[] cachedAt = new long[CACHED_READS];
  private final byte[][] cached = new byte[CACHED_READS][0];
  private int oldest;
  private long size = -1;

  FileContent(SealedFile file) {
    this.file = file;
  }

  DataFileName name() {
    return file.name();
  }

  static IOException damage(String finding) {
    return new IOException("it is damaged: " + finding);
  }

  /**
   * Runs a task that reads a part of this file. The library trusts the lengths that it reads, so
   * damage can surface as any of the failures caught here.
   */
  <T> T reading(Supplier<String> part, Task<T> task) throws IOException {
    try {
      return task.run();
    } catch (UnreadableException e) {
      throw e;
    } catch (IOException | RuntimeException | LinkageError | OutOfMemoryError e) {
      throw new UnreadableException(
          "Cannot read %s in %s: %s".formatted(part.get(), Text.quote(file.path()), cause(e)), e);
    }
  }

  private static String cause(Throwable error) {
    if (error.getClass() == IOException.class && error.getMessage() != null) {
      return error.getMessage();
    }
    String detail = Text.quote(Text.describe(error));
    if (error instanceof IOException) {
      return detail;
    } else if (error instanceof EncryptException) {
      return "it is encrypted: " + detail;
    } else if (error instanceof LinkageError) {
      return "a codec or library cannot be loaded: " + detail;
    } else if (error instanceof OutOfMemoryError) {
      return "a length in it is damaged, or the heap is too small: " + detail;
    }
    return "it is damaged, or has an unknown type, encoding or compression: " + detail;
  }

  long size() throws IOException {
    if (size < 0) {
      size = file.content().size();
    }
    return size;
  }

  /** The bytes from {@code start} to before {@code end}, in an array that is never reused. */
  ByteBuffer read(long start, long end) throws IOException {
    if (start < 0 || end < start || end > size() || end - start > Integer.MAX_VALUE) {
      throw damage(
          "it refers to the bytes from %d to %d, and has %d".formatted(start, end, size()));
    }
    int length = (int) (end - start);
    if (length > READ_AHEAD) {
      return ByteBuffer.wrap(fetch(start, length));
    }
    int slot = cache(start, end);
    return ByteBuffer.wrap(cached[slot]).slice((int) (start - cachedAt[slot]), length);
  }

  private int cache(long start, long end) throws IOException {
    for (int slot = 0; slot < CACHED_READS; slot++) {
      if (cachedAt[slot] <= start && end <= cachedAt[slot] + cached[slot].length) {
        return slot;
      }
    }
    int slot = oldest;
    cached[slot] = fetch(start, (int) Math.min(READ_AHEAD, size() - start));
    cachedAt[slot] = start;
    oldest = (slot + 1) % CACHED_READS;
    return slot;
  }

  private byte[] fetch(long start, int length) throws IOException {
    byte[] bytes = new byte[length];
    for (int done = 0; done < length; ) {
      int count = file.content().read(start + done, bytes, done, length - done);
      if (count <= 0) {
        throw new IOException("it is truncated at byte " + (start + done));
      }
      done += count;
    }
    return bytes;
  }

  /** For headers, whose length is not known before they are read. */
  Section section(long start, long end) {
    return new Section(start, end);
  }

  /** Fails at its end, which the library would take for data. */
  final class Section extends InputStream {
    private final long end;
    private long position;

    private Section(long start, long end) {
      this.position = start;
      this.end = end;
    }

    long position() {
      return position;
    }

    long remaining() {
      return end - position;
    }

    /** Moves over some bytes, and returns where they start. */
    long pass(long length) throws IOException {
      if (position < 0 || length < 0 || length > remaining()) {
        throw damage("%d bytes at byte %d do not fit their place".formatted(length, position));
      }
      position += length;
      return position - length;
    }

    @Override
    public int read() throws IOException {
      int slot = cache(pass(1), position);
      return Byte.toUnsignedInt(cached[slot][(int) (position - 1 - cachedAt[slot])]);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      FileContent.this.read(pass(length), position).get(into, offset, length);
      return length;
    }
  }
}
