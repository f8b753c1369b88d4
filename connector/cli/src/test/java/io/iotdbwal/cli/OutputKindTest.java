package io.iotdbwal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputKindTest {
  @TempDir Path temp;

  @Test
  void aPipeIsRecognised() throws Exception {
    Path pipe = temp.resolve("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();

    assertThat(OutputKind.of(pipe)).isEqualTo(OutputKind.PIPE);
  }

  @Test
  void aTerminalIsRecognised() {
    Path terminal = Path.of("/dev/tty");
    assumeTrue(Files.exists(terminal), "needs a terminal device");

    assertThat(OutputKind.of(terminal)).isEqualTo(OutputKind.TERMINAL);
  }

  @Test
  void filesAndDiscardedOutputAreNeither() throws IOException {
    assertThat(OutputKind.of(Files.createFile(temp.resolve("file")))).isEqualTo(OutputKind.OTHER);
    assertThat(OutputKind.of(Path.of("/dev/null"))).isEqualTo(OutputKind.OTHER);
    assertThat(OutputKind.of(temp.resolve("missing"))).isEqualTo(OutputKind.OTHER);
  }
}
