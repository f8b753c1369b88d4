package io.iotdbwal.e2e;

import io.iotdbwal.testing.FileName;
import io.iotdbwal.testing.servers.SandboxFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The test's own hard links to a region's files. Link counts tell what a slot still holds, and the
 * footers what a lost file held, independently of the connector.
 */
final class LinkProbe {
  private static final int MAGIC_BYTES = 6;

  private final NavigableMap<Long, Path> links = new TreeMap<>();

  LinkProbe(Path dir, List<Path> walFiles) throws IOException {
    Files.createDirectories(dir);
    for (Path file : walFiles) {
      links.put(version(file), Files.createLink(dir.resolve(file.getFileName()), file));
    }
  }

  static long version(Path walFile) {
    return FileName.parse(walFile.getFileName().toString()).version();
  }

  /** Versions that neither IoTDB nor a slot holds. */
  List<Long> gone() {
    return links.keySet().stream()
        .filter(version -> SandboxFiles.links(links.get(version)) == 1)
        .toList();
  }

  /** The size of the files that IoTDB has deleted and a slot still holds. */
  long bytesInSlot(List<Path> walFiles) {
    List<Long> inWal = walFiles.stream().map(LinkProbe::version).toList();
    return links.entrySet().stream()
        .filter(link -> !inWal.contains(link.getKey()) && SandboxFiles.links(link.getValue()) > 1)
        .mapToLong(link -> link.getValue().toFile().length())
        .sum();
  }

  /** The entry count in a sealed file's footer, where it follows the first search index. */
  int entries(long version) throws IOException {
    ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(links.get(version)));
    int footerEnd = file.limit() - MAGIC_BYTES - Integer.BYTES;
    return file.getInt(footerEnd - file.getInt(footerEnd) + Long.BYTES);
  }
}
