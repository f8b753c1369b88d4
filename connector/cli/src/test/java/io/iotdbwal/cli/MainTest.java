package io.iotdbwal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.Corpus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MainTest {
  @ParameterizedTest
  @ValueSource(strings = {"dump", "inspect", "doctor", "status", "pin", "resync", "demo", "bench"})
  void everyCommandIsListedAndHasHelp(String command) {
    assertThat(Run.of("--help").rows()).anyMatch(row -> row.startsWith(command + " "));

    Run help = Run.of(command, "--help");
    assertThat(help.out()).startsWith("Usage: iotdb-wal " + command);
    assertThat(help.status()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--help", "--version", "dump --help"})
  void helpIntoAFullDiskIsOneLineOfError(String args) {
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    ByteArrayOutputStream err = new ByteArrayOutputStream();

    int status =
        Main.run(Terminal.of(full, err, OutputKind.OTHER, OutputKind.OTHER), args.split(" "));

    assertThat(err.toString(StandardCharsets.UTF_8).lines())
        .containsExactly("iotdb-wal: Cannot write the output: No space left on device");
    assertThat(status).isEqualTo(2);
  }

  @Test
  void noCommandIsBadUse() {
    Run run = Run.of();
    assertThat(run.err()).startsWith("Usage: iotdb-wal");
    assertThat(run.status()).isEqualTo(2);
  }

  @Test
  void badUseIsNamed() {
    Run.of("docter").assertRefused("Unknown command \"docter\". Did you mean doctor?");
    Run.of("dump", "--confg=x").assertRefused("Did you mean --config?", "iotdb-wal dump --help");
    Run.of("dump", "a", "b").assertRefused("'b'");
    Run.of("dump").assertRefused("Name the DataNode's folder");
    Run.of("inspect").assertRefused("PATH");
    Run.of("doctor").assertRefused("--config FILE");
    Run.of("status").assertRefused("--config FILE");
    Run.of("pin").assertRefused("--config FILE");
    Run.of("resync").assertRefused("--config FILE");
    Run.of("demo", "--once").assertRefused("checkout");
  }

  @Test
  void pinGoesOnPastAnUnknownKeyAndAFileThatAWorkerMayMisread(@TempDir Path temp)
      throws IOException {
    Path file =
        Files.writeString(temp.resolve("settings"), "name=werk-s\u00fcd\nvendor.audit=${a:b}\n");

    // A file in the folder's place ends it, where it would otherwise run until a signal.
    Run run = Run.of("pin", "--config", file, "--set=iotdb.datanode.dir=" + file);

    assertThat(run.err().lines())
        .satisfiesExactly(
            line -> assertThat(line).startsWith("WARN Unknown key \"vendor.audit\""),
            line -> assertThat(line).startsWith("WARN A standalone worker"),
            line -> assertThat(line).contains("settings\" is not a folder"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"root:hunter2@db:6667", "root:hunter2@${env:HOST}"})
  void aPasswordInAnAddressIsNotRepeated(String urls) {
    Run pin = Run.of("pin", "--set=iotdb.datanode.dir=none", "--set=iotdb.node.urls=" + urls);

    pin.assertRefused("iotdb.node.urls is ");
    assertThat(pin.err()).doesNotContain("hunter2");
  }

  @Test
  void pinMakesNoSlotThatNoConnectorWouldRead(@TempDir Path temp) {
    String folder = "--set=iotdb.datanode.dir=" + Corpus.copy("iotdb-2.0.10/live", temp);

    Run.of("pin", folder).assertRefused("--set name=");
    Run.of("pin", folder, "--set=name= ").assertRefused("--set name=");
    Run.of("pin", folder, "--set=name=${env:NAME}").assertRefused("only a worker can fill in");
    Run.of("pin", folder, "--set=name=a", "--set=slot.mode=OFF").assertRefused("slot.mode=off");

    assertThat(temp.resolve("wal-slots")).doesNotExist();
  }
}
