package io.iotdbwal.format;

import io.iotdbwal.io.OpenFile;
import io.iotdbwal.testing.Wire;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;

/** Jazzer's target. Whatever the bytes, each parser gives a result or an IOException. */
public final class DataFileFuzzer {
  /** No seed is a compaction log, and a fuzzer would not find its way into a line. */
  private static final byte[] LOG_START =
      "target sequence root.sg 1 0 1-1-1-0.inner".getBytes(StandardCharsets.UTF_8);

  private static final List<Parser> PARSERS =
      List.of(
          file -> resumed(file, DeletionFile::readBinary),
          file -> resumed(file, DeletionFile::readText),
          file -> ResourceFile.read(file, false),
          file -> ResourceFile.read(file, true),
          CheckpointFile::read,
          CompactionLog::targets);

  private interface Parser {
    Object read(MemoryFile file) throws IOException;
  }

  interface DeletionReader {
    DeletionFile read(OpenFile file, long from) throws IOException;
  }

  private DataFileFuzzer() {}

  public static void fuzzerTestOneInput(byte[] bytes) {
    read(bytes);
    accepts(CompactionLog::targets, new Wire().raw(LOG_START, bytes).bytes());
    accepts(DataFileFuzzer::footerIds, bytes);
  }

  /** Returns the number of parsers that gave a result. */
  static long read(byte[] bytes) {
    return PARSERS.stream().filter(parser -> accepts(parser, bytes)).count();
  }

  private static boolean accepts(Parser parser, byte[] bytes) {
    try {
      parser.read(new MemoryFile(bytes));
      return true;
    } catch (IOException e) {
      if (e.getMessage() == null) {
        throw new AssertionError("An error does not say what is wrong", e);
      }
      return false;
    }
  }

  /** Reading a file while it grows must give what reading it at once does. */
  private static DeletionFile resumed(MemoryFile file, DeletionReader reader) throws IOException {
    DeletionFile whole = reader.read(file, 0);
    int size = file.visible;
    try {
      file.visible = size / 2;
      DeletionFile first = reader.read(file, 0);
      file.visible = size;
      DeletionFile rest = reader.read(file, first.end());
      List<Deletion> both =
          Stream.concat(first.entries().stream(), rest.entries().stream()).toList();
      if (!whole.equals(new DeletionFile(both, rest.end()))) {
        throw new AssertionError("Two reads differ from one");
      }
      return whole;
    } catch (IOException e) {
      throw new AssertionError("A part of a readable file cannot be read", e);
    }
  }

  private static Object footerIds(MemoryFile file) throws IOException {
    Footer footer = Footer.read(file, file.size());
    return footer == null ? List.of() : footer.memTableIds();
  }
}
