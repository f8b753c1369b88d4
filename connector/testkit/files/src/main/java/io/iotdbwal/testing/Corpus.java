package io.iotdbwal.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The WAL folders that real servers wrote. A case is named {@code <server>/<case>}. */
public final class Corpus {
  public static final Path ROOT = Path.of(System.getProperty("iotdbwal.root"), "connector/corpus");

  private Corpus() {}

  public static List<String> cases() {
    try (Stream<Path> files = Files.walk(ROOT, 3)) {
      return files
          .filter(file -> file.endsWith("expected.jsonl"))
          .map(file -> ROOT.relativize(file.getParent()).toString())
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The case's DataNode folder, which tests must not change. */
  public static Path dataNode(String name) {
    return ROOT.resolve(name).resolve("datanode");
  }

  /** Copies a case into a folder, over what is there, and returns its DataNode folder. */
  public static Path copy(String name, Path into) {
    Path from = ROOT.resolve(name);
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        Path copy = into.resolve(from.relativize(file).toString());
        Files.createDirectories(copy.getParent());
        Files.write(copy, Files.readAllBytes(file));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return into.resolve("datanode");
  }
}
