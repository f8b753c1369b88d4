package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.servers.Checkout;
import io.iotdbwal.testing.servers.SandboxFiles;
import io.iotdbwal.testing.servers.Wait;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Runs {@code bin/iotdb-wal} of a folder with a space in its name, through a symbolic link. The
 * stand-in for Java prints its arguments, and exits with status 3.
 */
final class LauncherRig {
  static final String ARCHIVE_LAUNCHER = "connector/cli/src/bin/iotdb-wal";

  final Path root;
  final ProcessBuilder builder = new ProcessBuilder();
  private final Path temp;

  record Result(int status, List<String> out, String err) {}

  record Started(Process process, Path out, Path err) {
    Result finish() throws Exception {
      assertThat(process.waitFor(Wait.TIMEOUT.toSeconds(), TimeUnit.SECONDS)).isTrue();
      return new Result(process.exitValue(), Files.readAllLines(out), SandboxFiles.read(err));
    }
  }

  LauncherRig(Path temp) throws IOException {
    this.temp = temp;
    root = temp.toRealPath().resolve("my tools");
    Files.createSymbolicLink(temp.resolve("link"), Path.of("my tools/bin/iotdb-wal"));
    script("my jdk/bin/java", "printf '%s\\n' \"$@\"; exit 3");
    Map<String, String> environment = builder.directory(temp.toFile()).environment();
    environment.remove("IOTDB_WAL_NO_BUILD");
    environment.put("JAVA_HOME", temp.resolve("my jdk").toString());
    environment.put("JAVA_OPTS", "-Xmx1g *");
    environment.put("PATH", temp.resolve("path") + File.pathSeparator + System.getenv("PATH"));
  }

  /** Copies a file of the real checkout to a path under {@link #root}. */
  void install(String from, String to) throws IOException {
    Files.createDirectories(root.resolve(to).getParent());
    Files.copy(Checkout.root().resolve(from), root.resolve(to), StandardCopyOption.COPY_ATTRIBUTES);
  }

  /** Puts a stand-in for a command first on {@code PATH}. */
  void command(String name, String body) throws IOException {
    script("path/" + name, body);
  }

  Result run(String... arguments) throws Exception {
    return start(arguments).finish();
  }

  Started start(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(temp.resolve("link").toString()));
    command.addAll(List.of(arguments));
    Path out = Files.createTempFile(temp, "out", "");
    Path err = Files.createTempFile(temp, "err", "");
    builder.command(command).redirectOutput(out.toFile()).redirectError(err.toFile());
    return new Started(builder.start(), out, err);
  }

  private void script(String name, String body) throws IOException {
    Path file = temp.resolve(name);
    Files.createDirectories(file.getParent());
    assertThat(Files.writeString(file, "#!/bin/sh\n" + body + "\n").toFile().setExecutable(true))
        .isTrue();
  }
}
