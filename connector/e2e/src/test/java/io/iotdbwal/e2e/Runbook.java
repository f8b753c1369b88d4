package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.servers.Checkout;
import io.iotdbwal.testing.servers.SandboxFiles;
import io.iotdbwal.testing.servers.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Pastes the blocks of {@code docs/runbook.md} into a shell, with the archive's commands. */
final class Runbook {
  private final String page = SandboxFiles.read(Checkout.root().resolve("docs/runbook.md"));
  private final Path home;
  private final String preamble;

  /** {@code local} has what replaces each of the example values under "Before you start". */
  Runbook(Path home, Map<String, String> local) throws IOException, InterruptedException {
    this.home = home;
    String archive = "iotdb-wal-" + System.getProperty("iotdbwal.version");
    run(
        "tar -xzf '%s.tar.gz'"
            .formatted(Checkout.root().resolve("connector/cli/target/" + archive)),
        0);
    String text =
        block("Before you start", "").replace("/opt/iotdb-wal", home.resolve(archive).toString());
    for (Map.Entry<String, String> each : local.entrySet()) {
      assertThat(text).contains(each.getKey());
      text = text.replace(each.getKey(), each.getValue());
    }
    preamble = text;
  }

  /** Runs a section's first block that has some words, and gives its output. */
  String paste(String section, String words, int status) throws IOException, InterruptedException {
    return run(preamble + block(section, words), status);
  }

  private String run(String commands, int status) throws IOException, InterruptedException {
    Path log = home.resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder("bash", "-c", commands)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    Process shell = builder.start();
    try {
      assertThat(shell.waitFor(Wait.TIMEOUT.toSeconds(), TimeUnit.SECONDS)).as(commands).isTrue();
    } finally {
      shell.descendants().forEach(ProcessHandle::destroyForcibly);
      shell.destroyForcibly();
    }
    String output = SandboxFiles.read(log);
    assertThat(shell.exitValue()).as(output).isEqualTo(status);
    return output;
  }

  private String block(String heading, String words) {
    String section = found("(?s)\n## " + heading + "\n(.*?)\n## ", page).get(0);
    return found("(?s)```sh\n(.*?)```", section).stream()
        .filter(block -> block.contains(words))
        .findFirst()
        .orElseThrow();
  }

  private static List<String> found(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
