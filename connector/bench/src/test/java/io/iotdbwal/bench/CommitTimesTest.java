package io.iotdbwal.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class CommitTimesTest {
  private final CommitTimes times = new CommitTimes();

  @Test
  void aSlowStartIsNotTimedAndNeitherAreItsRows() {
    times.add(Instant.ofEpochSecond(62), 25);
    times.add(Instant.ofEpochSecond(62), 25);
    times.add(Instant.ofEpochSecond(1), 10);
    times.add(Instant.ofEpochSecond(60), 15);
    times.add(Instant.ofEpochSecond(63), 25);

    assertThat(times.sharePerSecond("A run")).isEqualTo(0.25);
  }

  @Test
  void aRunWhoseLeadInEndsWithItsLastCommitHasNoRate() {
    times.add(Instant.ofEpochSecond(1), 10);
    times.add(Instant.ofEpochSecond(2), 90);

    assertThatThrownBy(() -> times.sharePerSecond("A run")).hasMessageContaining("too short");
  }

  @Test
  void aRowThatIsLeftFromTheRunBeforeFailsAnOverwrite() {
    times.add(Instant.ofEpochSecond(5), 1);
    times.add(Instant.ofEpochSecond(9), 99);

    times.requireAfter(Instant.ofEpochSecond(4), "A run");
    assertThatThrownBy(() -> times.requireAfter(Instant.ofEpochSecond(5), "A run"))
        .hasMessageContaining("did not overwrite all rows");
  }
}
