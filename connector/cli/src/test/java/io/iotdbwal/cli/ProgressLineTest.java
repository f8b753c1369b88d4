package io.iotdbwal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.io.Time;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
  @Test
  void longWorkAtTerminalIsShownAndErased() {
    assertThat(shown(true, 500, 1000, 1100, 1200))
        .isEqualTo("at 1000\u001b[K\rat 1200\u001b[K\r\u001b[K");
  }

  @Test
  void shortWorkAndRedirectedOutputShowNothing() {
    assertThat(shown(true, 500, 999)).isEmpty();
    assertThat(shown(false, 1000, 5000)).isEmpty();
  }

  private static String shown(boolean terminal, long... moments) {
    long[] now = {0};
    Time time =
        new Time() {
          @Override
          public long wallMillis() {
            return now[0];
          }

          @Override
          public long monotonicMillis() {
            return now[0];
          }
        };
    StringWriter err = new StringWriter();
    try (ProgressLine line = new ProgressLine(new PrintWriter(err), time, terminal)) {
      for (long moment : moments) {
        now[0] = moment;
        line.update(() -> "at " + moment);
      }
    }
    return err.toString();
  }
}
