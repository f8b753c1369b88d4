package io.iotdbwal.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The WAL folders that real servers wrote. A case is named {@code <server>/<case>}. */
public final class Corpus {
  public static final Path ROOT = Path.of(System.getProperty("iotdbwal.root"), "connector/corpus");

  private Corpus() {}

  public static List<String> cases() {
    return CaseFolders.having(ROOT, "expected.jsonl");
  }

  /** The case's DataNode folder, which tests must not change. */
  public static Path dataNode(String name) {
    return CaseFolders.dataNode(ROOT.resolve(name));
  }

  /** Copies a case into a folder, over what is there, and returns its DataNode folder. */
  public static Path copy(String name, Path into) {
    Path node = CaseFolders.copy(ROOT.resolve(name), into);
    try {
      Files.createDirectories(node.resolve("data/sequence")); // The corpus leaves it out.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return node;
  }
}
