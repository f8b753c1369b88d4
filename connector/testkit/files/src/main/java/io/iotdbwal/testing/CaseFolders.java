package io.iotdbwal.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Fixtures that lie in {@code <root>/<server>/<case>}, each with a DataNode folder. */
final class CaseFolders {
  private CaseFolders() {}

  /** The cases that have a file of this name. */
  static List<String> having(Path root, String fileName) {
    try (Stream<Path> files = Files.walk(root, 3)) {
      return files
          .filter(file -> file.endsWith(fileName))
          .map(file -> root.relativize(file.getParent()).toString())
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Path dataNode(Path folder) {
    return folder.resolve("datanode");
  }

  static Path copy(Path from, Path into) {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        Path copy = into.resolve(from.relativize(file).toString());
        Files.createDirectories(copy.getParent());
        Files.write(copy, Files.readAllBytes(file));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return dataNode(into);
  }
}
