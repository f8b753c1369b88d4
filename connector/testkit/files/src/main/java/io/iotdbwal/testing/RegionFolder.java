package io.iotdbwal.testing;

import io.iotdbwal.io.Disk;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** A region's WAL folder, changed as a server or an accident would. Files go by version id. */
public record RegionFolder(Path path) {
  /** How a file gets new content. */
  public enum Rewrite {
    IN_PLACE,
    NEW_INODE
  }

  /** Makes the folder of DataNode 1 of cluster {@code c}, with no region, and returns it. */
  public static Path emptyDataNode(Path into) throws IOException {
    Path node = into.resolve("datanode");
    Files.createDirectories(node.resolve("wal"));
    Files.createDirectories(node.resolve("data/sequence"));
    Files.writeString(
        Files.createDirectories(node.resolve("system")).resolve("system.properties"),
        "cluster_id=c\ndata_node_id=1\n");
    Files.writeString(
        Files.createDirectories(into.resolve("confignode/system"))
            .resolve("confignode-system.properties"),
        "timestamp_precision=ms\n");
    return node;
  }

  public static RegionFolder of(Path dataNode, String region) {
    return new RegionFolder(dataNode.resolve("wal").resolve(region));
  }

  public String name() {
    return path.getFileName().toString();
  }

  public NavigableMap<Long, FileName> files() throws IOException {
    NavigableMap<Long, FileName> files = new TreeMap<>();
    Disk.LOCAL.list(path).stream()
        .map(FileName::parse)
        .filter(Objects::nonNull)
        .forEach(name -> files.put(name.version(), name));
    return files;
  }

  public Path file(long version) throws IOException {
    return path.resolve(files().get(version).toString());
  }

  public byte[] read(long version) throws IOException {
    return Files.readAllBytes(file(version));
  }

  /** Adds a file, and the folder if need be. */
  public Path add(long version, long startIndex, byte[] content) throws IOException {
    String name = new FileName(version, startIndex, true).toString();
    return Files.write(Files.createDirectories(path).resolve(name), content);
  }

  /** Gives a file new content in place. A longer version of its bytes makes it grow. */
  public void write(long version, byte[] content) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(file(version).toFile(), "rw")) {
      file.write(content);
      file.setLength(content.length);
    }
  }

  public void write(long version, byte[] content, Rewrite how) throws IOException {
    if (how == Rewrite.IN_PLACE) {
      write(version, content);
    } else {
      Path draft = Files.write(path.resolve("wal-repair.tmp"), content);
      Files.move(draft, file(version), StandardCopyOption.ATOMIC_MOVE);
    }
  }

  /** Takes bytes off a file's end. */
  public void cut(long version, int bytes) throws IOException {
    byte[] content = read(version);
    write(version, Arrays.copyOf(content, content.length - bytes));
  }

  /** Renames a file to status 0. */
  public void rename(long version) throws IOException {
    Files.move(file(version), path.resolve(files().get(version).withStatus(false).toString()));
  }

  public void delete(long... versions) throws IOException {
    for (long version : versions) {
      Files.delete(file(version));
    }
  }

  /** Removes the folder, as dropping its database does. */
  public void remove() throws IOException {
    for (String name : Disk.LOCAL.list(path)) {
      Files.delete(path.resolve(name));
    }
    Files.delete(path);
  }
}
