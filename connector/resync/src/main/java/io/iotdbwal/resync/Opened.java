package io.iotdbwal.resync;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.OpenFile;
import io.iotdbwal.io.Text;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Opens and reads files of IoTDB's that a listing has just shown. */
final class Opened {
  private Opened() {}

  /** Reads all that is needed of a file. */
  interface Parser<T> {
    T parse(OpenFile file) throws IOException;
  }

  static OpenFile open(Disk disk, Path path) throws IOException {
    try {
      return disk.open(path);
    } catch (NoSuchFileException e) {
      throw DataListing.changed();
    }
  }

  /** A failure names the file. */
  static <T> T read(Disk disk, Path path, Parser<T> parser) throws IOException {
    OpenFile file = open(disk, path);
    try (file) {
      return parser.parse(file);
    } catch (IOException e) {
      throw new IOException("Cannot read " + Text.quote(path) + ": " + e.getMessage(), e);
    }
  }
}
