package io.iotdbwal.resync;

import io.iotdbwal.format.Deletion;
import io.iotdbwal.format.DeletionFile;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Reads the deletions of a TsFile. During an upgrade from IoTDB 1.3 it can have both formats. */
final class DeletionFiles {
  private static final String TEXT = ".mods";
  private static final String BINARY = ".mods2";
  static final List<String> SUFFIXES = List.of(TEXT, BINARY);

  private DeletionFiles() {}

  /**
   * The state of a TsFile's deletion files.
   *
   * @param writtenAt milliseconds since 1970
   */
  record Size(long bytes, long writtenAt) {
    static final Size NONE = new Size(0, 0);
  }

  static Size size(Disk disk, Path tsFile) throws IOException {
    long bytes = 0;
    long nanos = 0;
    for (String suffix : SUFFIXES) {
      FileStamp stamp = disk.stat(DataFolders.beside(tsFile, suffix));
      if (stamp != null) {
        bytes += stamp.length();
        nanos = Math.max(nanos, stamp.modifiedNanos());
      }
    }
    return new Size(bytes, TimeUnit.NANOSECONDS.toMillis(nanos));
  }

  /** All deletions of a TsFile that a listing showed with a deletion file. */
  static List<Deletion> read(Disk disk, Path tsFile) throws IOException {
    Path text = DataFolders.beside(tsFile, TEXT);
    Path binary = DataFolders.beside(tsFile, BINARY);
    boolean hasText = disk.stat(text) != null;
    List<Deletion> deletions = new ArrayList<>();
    if (hasText) {
      deletions.addAll(Opened.read(disk, text, file -> DeletionFile.readText(file, 0)).entries());
    }
    // If neither is there, IoTDB is replacing one, and opening this says so.
    if (!hasText || disk.stat(binary) != null) {
      deletions.addAll(
          Opened.read(disk, binary, file -> DeletionFile.readBinary(file, 0)).entries());
    }
    return deletions;
  }
}
