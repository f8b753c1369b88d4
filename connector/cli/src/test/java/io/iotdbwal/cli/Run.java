package io.iotdbwal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The outcome of one command. */
record Run(int status, String out, String err) {
  static Run of(Object... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status = Main.run(Terminal.of(out, err, OutputKind.OTHER, OutputKind.OTHER), strings(args));
    return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  static String[] strings(Object... args) {
    return Arrays.stream(args).map(Object::toString).toArray(String[]::new);
  }

  /** Every name below a folder, with each file's size, time and number of links. */
  static List<String> tree(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.sorted().map(Run::describe).toList();
    }
  }

  private static String describe(Path path) {
    try {
      return Files.isDirectory(path)
          ? path.toString()
          : path + " " + Files.readAttributes(path, "unix:size,lastModifiedTime,nlink");
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  /** The output's lines, with the padding of columns reduced to one space. */
  List<String> rows() {
    return out.lines().map(line -> line.strip().replaceAll(" +", " ")).toList();
  }

  void assertRefused(String... words) {
    assertThat(err).startsWith("iotdb-wal: ").contains(words).doesNotContain("Exception", "\tat ");
    assertThat(out).isEmpty();
    assertThat(status).isEqualTo(2);
  }
}
