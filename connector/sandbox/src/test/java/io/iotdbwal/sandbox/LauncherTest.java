package io.iotdbwal.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code bin/iotdb-wal}, with stand-ins for Java and Maven that say how they were called. */
class LauncherTest {
  private record Result(int status, List<String> out, String err) {}

  @TempDir Path temp;
  private Path root;
  private Path link;

  @BeforeEach
  void install() throws IOException {
    root = temp.toRealPath().resolve("my tools");
    Path launcher = Files.createDirectories(root.resolve("bin")).resolve("iotdb-wal");
    Files.copy(
        Checkout.root().resolve("bin/iotdb-wal"), launcher, StandardCopyOption.COPY_ATTRIBUTES);
    link = Files.createSymbolicLink(temp.resolve("link"), Path.of("my tools/bin/iotdb-wal"));
    script("my jdk/bin/java", "printf '%s\\n' \"$@\"; exit 3");
    script(
        "path/mvn",
        """
        echo "maven ran: $*"
        for m in cli sandbox; do
          mkdir -p connector/$m/target
          touch connector/$m/target/iotdb-wal-$m-1.jar
        done
        printf a.jar > connector/sandbox/target/classpath.txt""");
  }

  @Test
  void archiveRunsItsJarsAndPassesArgumentsOptionsAndStatus() throws Exception {
    Files.createDirectory(root.resolve("lib"));
    Result result = run("dump", "a b", "*", "");
    assertThat(result.out())
        .containsExactly(
            "-Xmx1g", "*", "-cp", root + "/lib/*", "io.iotdbwal.cli.Main", "dump", "a b", "*", "");
    assertThat(result.status()).isEqualTo(3);
  }

  @Test
  void archiveRefusesWhatNeedsTheCheckout() throws Exception {
    Files.createDirectory(root.resolve("lib"));
    for (String command : List.of("demo", "bench")) {
      Result result = run(command);
      assertThat(result.status()).isEqualTo(2);
      assertThat(result.err()).contains(command + " needs a checkout");
    }
  }

  @Test
  void checkoutBuildsOnFirstUseAndWhenASourceIsNewer() throws Exception {
    Path source = checkout();
    Result first = run("dump");
    assertThat(first.err()).contains("maven ran", "-pl connector/cli -am");
    assertThat(first.out())
        .endsWith("io.iotdbwal.cli.Main", "dump")
        .noneMatch(line -> line.contains("maven"));
    assertThat(run("dump").err()).isEmpty();

    Result demo = run("demo", "--once");
    assertThat(demo.err()).contains("-pl connector/sandbox -am");
    assertThat(demo.out()).endsWith("io.iotdbwal.sandbox.demo.Demo", "--once");
    assertThat(run("bench").err()).isEmpty();

    Files.setLastModifiedTime(source, FileTime.fromMillis(System.currentTimeMillis() + 60_000));
    assertThat(run("dump").err()).contains("maven ran");
  }

  @Test
  void failedBuildRunsNothingAndIsTriedAgain() throws Exception {
    checkout();
    script("path/mvn", "exit 1");
    for (int attempt = 0; attempt < 2; attempt++) {
      Result result = run("dump");
      assertThat(result.status()).isEqualTo(2);
      assertThat(result.out()).isEmpty();
      assertThat(result.err()).contains("the build failed");
    }
  }

  private Path checkout() throws IOException {
    Files.createFile(root.resolve("pom.xml"));
    for (String module : List.of("model", "io", "core", "plugin", "client", "cli", "sandbox")) {
      Files.createDirectories(root.resolve("connector/" + module + "/src/main"));
      Files.createFile(root.resolve("connector/" + module + "/pom.xml"));
    }
    return Files.createFile(root.resolve("connector/core/src/main/A.java"));
  }

  private void script(String name, String body) throws IOException {
    Path file = temp.resolve(name);
    Files.createDirectories(file.getParent());
    assertThat(Files.writeString(file, "#!/bin/sh\n" + body + "\n").toFile().setExecutable(true))
        .isTrue();
  }

  private Result run(String... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(link.toString()));
    command.addAll(List.of(arguments));
    Path out = temp.resolve("out");
    Path err = temp.resolve("err");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(temp.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().remove("IOTDB_WAL_NO_BUILD");
    builder.environment().put("JAVA_HOME", temp.resolve("my jdk").toString());
    builder.environment().put("JAVA_OPTS", "-Xmx1g *");
    builder
        .environment()
        .put("PATH", temp.resolve("path") + File.pathSeparator + System.getenv("PATH"));
    return new Result(builder.start().waitFor(), Files.readAllLines(out), Files.readString(err));
  }
}
