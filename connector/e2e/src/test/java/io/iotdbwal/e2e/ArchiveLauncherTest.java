package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.e2e.LauncherRig.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The release archive's launcher, which only finds Java and runs it. */
class ArchiveLauncherTest {
  private LauncherRig rig;

  @BeforeEach
  void install(@TempDir Path temp) throws IOException {
    rig = new LauncherRig(temp);
    rig.install(LauncherRig.ARCHIVE_LAUNCHER, "bin/iotdb-wal");
    Files.createDirectory(rig.root.resolve("lib"));
  }

  @Test
  void runsItsJarsAndPassesArgumentsOptionsAndStatus() throws Exception {
    Result result = rig.run("dump", "a b", "*", "");
    assertThat(result.out())
        .containsExactly(
            "-Xmx1g",
            "*",
            "-cp",
            rig.root + "/lib/*",
            "io.iotdbwal.cli.Main",
            "dump",
            "a b",
            "*",
            "");
    assertThat(result.status()).isEqualTo(3);
  }

  @Test
  void refusesWhatNeedsTheCheckout() throws Exception {
    for (String command : List.of("demo", "bench")) {
      Result result = rig.run(command);
      assertThat(result.status()).isEqualTo(2);
      assertThat(result.err()).contains(command + " needs a checkout");
    }
  }

  @Test
  void takesJavaFromThePathOnlyWithoutJavaHome() throws Exception {
    rig.command("java", "echo from the path");
    rig.builder.environment().put("JAVA_HOME", rig.root.toString());
    Result wrongHome = rig.run("dump");
    assertThat(wrongHome.status()).isEqualTo(2);
    assertThat(wrongHome.err()).contains("JAVA_HOME is " + rig.root + ", which has no bin/java");

    rig.builder.environment().remove("JAVA_HOME");
    assertThat(rig.run("dump").out()).containsExactly("from the path");
  }
}
