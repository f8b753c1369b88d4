package io.iotdbwal.node;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the settings say that a DataNode keeps its files. All paths are absolute. */
public record NodeFolders(Path dir, Path systemDir, List<Path> walDirs) {
  /**
   * Fills in IoTDB's defaults.
   *
   * @param systemDir null for the default
   * @param walDirs none for the default
   */
  public static NodeFolders of(Path folder, @Nullable Path systemDir, List<Path> walDirs) {
    Path dir = absolute(folder);
    return new NodeFolders(
        dir,
        systemDir == null ? dir.resolve("system") : absolute(systemDir),
        walDirs.isEmpty()
            ? List.of(dir.resolve("wal"))
            : walDirs.stream().map(NodeFolders::absolute).distinct().toList());
  }

  /** The file that marks a folder as a DataNode's, and holds its identity. */
  public Path systemFile() {
    return systemDir.resolve("system.properties");
  }

  /**
   * Whether every folder is there but the identity is not. IoTDB leaves a node so when it is
   * removed from its cluster, whereas a lost mount takes the folders too.
   */
  public boolean lacksOnlyIdentity(Disk disk) throws IOException {
    boolean folders = isFolder(disk, dir) && isFolder(disk, systemDir);
    for (Path walDir : walDirs) {
      folders = folders && isFolder(disk, walDir);
    }
    return folders && disk.stat(systemFile()) == null;
  }

  static boolean isFolder(Disk disk, Path path) throws IOException {
    FileStamp stamp = disk.stat(path);
    return stamp != null && stamp.folder();
  }

  private static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }
}
