package io.iotdbwal.testing;

import java.nio.file.Path;
import java.util.List;

/** The data folders that real servers wrote. A case is named {@code <server>/<case>}. */
public final class States {
  public static final Path ROOT = Path.of(System.getProperty("iotdbwal.root"), "connector/states");

  private States() {}

  public static List<String> cases() {
    return CaseFolders.having(ROOT, "state.jsonl");
  }

  /** The case's DataNode folder, which tests must not change. */
  public static Path dataNode(String name) {
    return CaseFolders.dataNode(ROOT.resolve(name));
  }

  /** Copies a case into a folder, over what is there, and returns its DataNode folder. */
  public static Path copy(String name, Path into) {
    return CaseFolders.copy(ROOT.resolve(name), into);
  }
}
