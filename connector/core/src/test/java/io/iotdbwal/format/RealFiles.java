package io.iotdbwal.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.States;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Finds files that real servers wrote. */
final class RealFiles {
  private RealFiles() {}

  /** The files under a folder whose paths end so. There must be some. */
  static List<Path> under(Path folder, String ending) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      List<Path> found = files.filter(file -> file.toString().endsWith(ending)).sorted().toList();
      assertThat(found).as("*%s under %s", ending, folder).isNotEmpty();
      return found;
    }
  }

  /** The one file of a case in {@link States} whose path ends so. */
  static MemoryFile of(String name, String ending) throws IOException {
    List<Path> found = under(States.dataNode(name), ending);
    assertThat(found).hasSize(1);
    return open(found.get(0));
  }

  static MemoryFile open(Path file) throws IOException {
    return new MemoryFile(Files.readAllBytes(file));
  }

  static WalFileReader walReader(Path file) throws IOException {
    String database = file.getParent().getFileName().toString().replaceFirst("-\\d+$", "");
    return new WalFileReader(open(file), database, new Buffers());
  }
}
