package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.e2e.LauncherRig.Result;
import io.iotdbwal.e2e.LauncherRig.Started;
import io.iotdbwal.testing.servers.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A checkout's launcher, with a stand-in for Maven that says how it was called. */
class CheckoutLauncherTest {
  private static final String BUILD =
      """
      echo "maven ran: $*"
      for m in cli demo bench; do
        mkdir -p connector/$m/target
        touch connector/$m/target/iotdb-wal-$m-1.jar
        printf a.jar > connector/$m/target/classpath.txt
      done""";

  private LauncherRig rig;
  private Path source;

  @BeforeEach
  void install(@TempDir Path temp) throws IOException {
    rig = new LauncherRig(temp);
    for (String file : List.of("bin/iotdb-wal", LauncherRig.ARCHIVE_LAUNCHER)) {
      rig.install(file, file);
    }
    rig.command("mvn", BUILD);
    Files.createFile(rig.root.resolve("pom.xml"));
    for (String module :
        "model io resync connection plugin client verify cli sink testkit demo bench".split(" ")) {
      Files.createDirectories(rig.root.resolve("connector/" + module));
    }
    Path sources = Files.createDirectories(rig.root.resolve("connector/core/src/main"));
    source = Files.createFile(sources.resolve("A.java"));
  }

  @Test
  void buildsOnFirstUseAndWhenASourceIsNewer() throws Exception {
    Result first = rig.run("dump");
    assertThat(first.err()).contains("maven ran", "-pl connector/cli -am");
    assertThat(first.out())
        .endsWith("io.iotdbwal.cli.Main", "dump")
        .noneMatch(line -> line.contains("maven"));
    assertThat(rig.run("dump").err()).isEmpty();

    Result demo = rig.run("demo", "--once");
    assertThat(demo.err()).contains("-pl connector/demo -am").doesNotContain("-Pbench");
    assertThat(demo.out()).endsWith("io.iotdbwal.demo.Demo", "--once");
    Result bench = rig.run("bench");
    assertThat(bench.err()).contains("-pl connector/bench -am", "-Pbench");
    assertThat(bench.out()).endsWith("io.iotdbwal.bench.Bench");
    assertThat(rig.run("bench").err()).isEmpty();

    Files.setLastModifiedTime(source, FileTime.fromMillis(System.currentTimeMillis() + 60_000));
    assertThat(rig.run("dump").err()).contains("maven ran");
  }

  @Test
  void aChangeToTheSinkBuildsTheBenchmarkAgain() throws Exception {
    rig.run("bench");

    Path pom = Files.createFile(rig.root.resolve("connector/sink/pom.xml"));
    Files.setLastModifiedTime(pom, FileTime.fromMillis(System.currentTimeMillis() + 60_000));

    assertThat(rig.run("bench").err()).contains("maven ran");
  }

  @Test
  void aChangeToAModuleThatTheCommandDoesNotUseBuildsNothing() throws Exception {
    rig.run("dump");
    rig.run("bench");

    Path pom = Files.createFile(rig.root.resolve("connector/bench/pom.xml"));
    Files.setLastModifiedTime(pom, FileTime.fromMillis(System.currentTimeMillis() + 60_000));

    assertThat(rig.run("dump").err()).isEmpty();
    assertThat(rig.run("bench").err()).contains("maven ran");
  }

  @Test
  void failedBuildRunsNothingAndIsTriedAgain() throws Exception {
    rig.command("mvn", "exit 1");
    for (int attempt = 0; attempt < 2; attempt++) {
      Result result = rig.run("dump");
      assertThat(result.status()).isEqualTo(2);
      assertThat(result.out()).isEmpty();
      assertThat(result.err()).contains("the build failed");
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void secondLauncherWaitsForTheBuildAndDoesNotRepeatIt() throws Exception {
    Started first = startUnfinishedBuild();
    Started second = rig.start("dump");
    try {
      Wait.until("the second launcher to wait for the lock", () -> runs(second, "flock"));
    } finally {
      Files.delete(rig.root.resolve("building"));
    }

    assertThat(first.finish().err()).contains("maven ran");
    Result waited = second.finish();
    assertThat(waited.err()).isEmpty();
    assertThat(waited.out()).endsWith("io.iotdbwal.cli.Main", "dump");
  }

  @Test
  void killedBuildLeavesNoLock() throws Exception {
    Process killed = startUnfinishedBuild().process();
    List<ProcessHandle> children = killed.descendants().toList();
    killed.destroyForcibly();
    children.forEach(ProcessHandle::destroyForcibly);

    rig.command("mvn", BUILD);
    assertThat(rig.run("dump").out()).endsWith("io.iotdbwal.cli.Main", "dump");
  }

  /** The build lasts until the file {@code building} is deleted. */
  private Started startUnfinishedBuild() throws IOException {
    rig.command("mvn", "touch building; while [ -e building ]; do sleep 0.1; done\n" + BUILD);
    Started started = rig.start("dump");
    Wait.until("the build to start", () -> Files.exists(rig.root.resolve("building")));
    return started;
  }

  private static boolean runs(Started launcher, String command) {
    return launcher
        .process()
        .descendants()
        .anyMatch(child -> child.info().command().orElse("").endsWith("/" + command));
  }
}
