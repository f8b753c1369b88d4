package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.servers.Checkout;
import io.iotdbwal.testing.servers.SandboxFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The demo, through the launcher, as a user starts it. */
class DemoIT {
  @TempDir Path dir;

  @Test
  void onceChecksItsTourAndLeavesNoFiles() throws Exception {
    Process demo = launch("--once");
    try {
      await("the demo to end").atMost(Duration.ofMinutes(5)).until(() -> !demo.isAlive());
      assertThat(demo.exitValue()).as(output()).isZero();
      assertThat(step(1))
          .containsPattern("root.factory.oven\".*\"snapshot\":\"initial\"")
          .containsPattern("COMPLETED .* reason=initial rows=2");
      assertThat(step(2))
          .containsPattern("\"temp\":212.5.*\"snapshot\":null")
          .contains("\"op\":\"delete\"");
      assertThat(step(3)).contains("\"table\":\"pump\"", "\"op\":\"delete\"");
      assertThat(step(4))
          .containsPattern("root.factory.kiln\".*\"snapshot\":\"load\"")
          .containsPattern("COMPLETED .* reason=load rows=2");
      assertThat(step(5)).containsPattern("subscription_consensus_wal_file_gap\\{.*} 0");
      assertThat(step(6)).contains("WalGapException", "slot_limit");
      String gap = group("\"id\" : \"(.+)\"", step(6));
      assertThat(group("COMPLETED .* repaired_gaps=(.+)", step(7))).contains(gap);
      assertThat(step(7))
          .containsPattern("\"op\":\"delete\".*\"snapshot\":\"repair\"")
          .containsPattern("root.factory.fan\".*\"snapshot\":\"repair\"")
          .containsPattern("now has all 130.?000")
          .containsPattern("subscription_consensus_wal_file_gap\\{.*} [1-9]")
          .containsPattern("iotdb_wal_resync_rows\\{.*} [1-9]")
          .containsPattern("iotdb_wal_open_resyncs\\{.*} 0");
      assertThat(output()).contains("Equal: Kafka matches IoTDB in 130,005 cells.");
      assertThat(output())
          .containsPattern("(?s)\n9\\. .*DuckDB> SELECT .*root.factory.fan +\\w+ +130000\n")
          .containsPattern("repaired +slot_limit");
      assertThat(dir.resolve("tmp")).isEmptyDirectory();
    } finally {
      demo.destroyForcibly();
    }
  }

  @Test
  @Tag("faults")
  void leftRunningItTakesSqlUntilASignalEndsEveryProcess() throws Exception {
    Process demo = launch();
    try {
      await("the prompt")
          .atMost(Duration.ofMinutes(5))
          .until(() -> output().contains("Ctrl-C") || !demo.isAlive());
      assertThat(output()).contains("password Wal_");
      demo.outputWriter()
          .append("NOT SQL\n")
          .append("INSERT INTO root.factory.oven(time, temp) VALUES (now(), 180.5)\n")
          .append("INSERT INTO pump(time, line, rpm) VALUES (now(), 'b', 1200);\n")
          .flush();
      await("the records")
          .untilAsserted(
              () -> assertThat(output()).contains("\"temp\":180.5", "\"rpm\":1200", "\nSQL> "));
      List<ProcessHandle> servers = demo.descendants().toList();
      assertThat(servers).hasSize(4);

      demo.toHandle().destroy();
      await("the demo to end").until(() -> !demo.isAlive());
      assertThat(output()).contains("iotdb-wal demo: stopping the servers");
      assertThat(servers).noneMatch(ProcessHandle::isAlive);
      assertThat(dir.resolve("tmp")).isEmptyDirectory();
    } finally {
      demo.destroyForcibly();
    }
  }

  private Process launch(String... options) throws IOException {
    List<String> command =
        new ArrayList<>(List.of(Checkout.root().resolve("bin/iotdb-wal").toString(), "demo"));
    command.addAll(List.of(options));
    Files.createDirectory(dir.resolve("tmp"));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(dir.toFile())
            .redirectErrorStream(true)
            .redirectOutput(dir.resolve("output").toFile());
    builder.environment().put("IOTDB_WAL_NO_BUILD", "1");
    builder.environment().put("JAVA_OPTS", "-Djava.io.tmpdir=tmp");
    return builder.start();
  }

  /** What the demo printed under one heading. */
  private String step(int number) {
    return group("(?s)\n" + number + "\\. (.*?)\n\n", output());
  }

  private static String group(String regex, String text) {
    Matcher found = Pattern.compile(regex).matcher(text);
    assertThat(found.find()).as("%s in %s", regex, text).isTrue();
    return found.group(1);
  }

  private String output() {
    return SandboxFiles.read(dir.resolve("output"));
  }
}
