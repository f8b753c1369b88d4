package io.iotdbwal.format;

import io.iotdbwal.io.OpenFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The whole lines of a text file that a server may still be writing. */
final class TextLines {
  private static final int MAX_LINE_BYTES = 1 << 20;

  private final EntryStream in;
  private long start;
  private long end;

  TextLines(OpenFile file, long from, long size) {
    this.in = EntryStream.unframed(file, size);
    this.end = from;
  }

  /** The next line without its line break, or null if no whole one is left. */
  @Nullable String next() throws IOException {
    start = end;
    try {
      in.begin(start);
      while (in.i8() != '\n') {
        if (in.offset() - start > MAX_LINE_BYTES) {
          throw wrong("is longer than " + MAX_LINE_BYTES + " bytes");
        }
      }
      byte[] line = in.entry().array;
      int length = line.length - (line.length > 1 && line[line.length - 2] == '\r' ? 2 : 1);
      if (!Utf8.isValid(line, 0, length)) {
        throw wrong("is not UTF-8");
      }
      end = in.offset();
      return new String(line, 0, length, StandardCharsets.UTF_8);
    } catch (IncompleteEntry e) {
      return null;
    }
  }

  /** The byte after the last whole line. */
  long end() {
    return end;
  }

  /** An error about the latest line. */
  IOException wrong(String what) {
    return new IOException("the line at byte " + start + " " + what);
  }
}
