package io.iotdbwal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompactionLogTest {
  /** The lines of all four kinds of compaction. */
  static final String LOG =
      """
      source unsequence root.sg 1 2768 170-4-0-0.tsfile
      target unsequence root.sg 1 2768 170-4-1-0.inner
      target sequence root.`a 1 2 b.inner` 7 -3 171-5-0-1.cross
      target sequence plant 1 0 172-6-0-0.tsfile
      target sequence root.车间 1 0 173-7-1-0.settle
      empty sequence root.sg 1 0 174-8-0-0.tsfile
      """;

  private static final List<String> TARGETS =
      List.of(
          "unsequence/2768/170-4-1-0.tsfile",
          "sequence/-3/171-5-0-1.tsfile",
          "sequence/0/172-6-0-0.tsfile",
          "sequence/0/173-7-1-0.tsfile");

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void targetsHaveTheirFinalNames(String lineBreak) throws IOException {
    assertThat(CompactionLog.targets(file(LOG.replace("\n", lineBreak)))).isEqualTo(TARGETS);
  }

  @Test
  void aLogCutAnywhereGivesItsWholeLines() throws IOException {
    byte[] bytes = LOG.getBytes(StandardCharsets.UTF_8);
    MemoryFile file = new MemoryFile(bytes);
    int lines = 0;
    for (file.visible = 0; file.visible < bytes.length; file.visible++) {
      assertThat(CompactionLog.targets(file)).isEqualTo(TARGETS.subList(0, Math.max(0, lines - 1)));
      lines += bytes[file.visible] == '\n' ? 1 : 0;
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "moved sequence root.sg 1 0 1-1-1-0.inner",
        "target middle root.sg 1 0 1-1-1-0.inner",
        "target sequence 1 0 1-1-1-0.inner",
        "target sequence root.sg 1 0 ../1-1-1-0.inner",
        "target sequence root.sg 1 0 1-1-1-0.other"
      })
  void aWrongLineIsReportedWithItsPlace(String line) {
    assertThatIOException()
        .isThrownBy(() -> CompactionLog.targets(file(LOG + line + "\n")))
        .withMessageContaining("the line at byte " + file(LOG).size());
  }

  @Test
  void aHugeLogIsRefused() {
    MemoryFile file = file("");
    file.visible = (16 << 20) + 1;

    assertThatIOException()
        .isThrownBy(() -> CompactionLog.targets(file))
        .withMessageContaining("the limit is");
  }

  @ParameterizedTest
  @CsvSource({
    "1-1-1-0.inner.inner-compaction.log,true",
    "1-1-0-1.cross.cross-compaction.log,true",
    "1-1-0-0.tsfile.insertion-compaction.log,true",
    "1-1-0-0.tsfile.settle-compaction.log,true",
    "1-1-0-0.tsfile.compaction.mods2,false",
    "1-1-1-0.inner,false"
  })
  void aLogIsKnownByItsName(String name, boolean isLog) {
    assertThat(CompactionLog.isLog(name)).isEqualTo(isLog);
  }

  private static MemoryFile file(String text) {
    return new MemoryFile(text.getBytes(StandardCharsets.UTF_8));
  }
}
