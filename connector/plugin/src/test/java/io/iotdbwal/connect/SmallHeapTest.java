package io.iotdbwal.connect;

import static io.iotdbwal.testing.Entries.DEVICE;
import static io.iotdbwal.testing.Entries.INT64;
import static io.iotdbwal.testing.Entries.TEXT;
import static io.iotdbwal.testing.Entries.header;
import static io.iotdbwal.testing.Entries.row;
import static io.iotdbwal.testing.Entries.separator;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.testing.WalWriter;
import io.iotdbwal.testing.Wire;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.apache.kafka.connect.errors.ConnectException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Entries within wal.entry.max.bytes, in a heap of 64 MiB. Each lies between rows 1 and 3. */
@Tag("small-heap")
class SmallHeapTest extends ReplayScenario {
  private static final int MIB = 1 << 20;

  @ParameterizedTest
  @ValueSource(ints = {54, 62, 100})
  void aTextThatDoesNotFitFailsTheTaskUntilTheLimitMakesItAGap(int mebibytes) throws IOException {
    writeText(mebibytes);

    assertFailure("_0-0-1.wal", "an entry of " + (mebibytes * MIB + 66) + " bytes");

    rig.set("wal.entry.max.bytes", MIB).restart().drain();
    assertThat(rig.times()).containsExactly(1L, 3L);
    assertOneGap("files=1 entries=1 indexes=1", "oversized_entry 0 (0,?] 2..2=1");
  }

  @Test
  void anEntryThatFailedInABusyHeapIsReadAfterARestart() throws IOException {
    writeText(16);
    byte[][] others = new byte[36 * 64][MIB / 64];

    assertFailure("an entry of", "wal.entry.max.bytes");

    Reference.reachabilityFence(others);
    Arrays.fill(others, null);
    rig.restart().drain();
    assertThat(rig.times()).containsExactly(1L, 3L);
    assertOneGap("files=1 entries=0 indexes=0", "oversized_record 0 (0,?] 2..2=0");
  }

  @Test
  void rowsThatFitOnlyUntilTheyAreDecodedFailTheTask() throws IOException {
    int rows = 400_000;
    Wire one = new Wire().i64(2).str(DEVICE).i32(1).schema("s1", INT64).i8(INT64).i64(2).i8(0);
    write(header(8, 15, 2).i32(rows).bytes(), one.bytes(), rows, new byte[0]);

    assertFailure("an entry of 19600023 bytes", "wal.entry.max.bytes");
  }

  @Test
  void aRecordThatDoesNotFitBesideItsEntryFailsTheTask() throws IOException {
    writeText(32);
    rig.set("record.max.bytes", Integer.MAX_VALUE).set("max.batch.size", 1);

    assertFailure("record.max.bytes");
  }

  private void assertFailure(String... words) {
    assertThatThrownBy(() -> rig.start().drain())
        .isInstanceOf(ConnectException.class)
        .hasMessageContainingAll(words)
        .hasMessageContainingAll(
            "heap", Runtime.getRuntime().maxMemory() / MIB + " MiB", "Raise -Xmx");
    assertThat(rig.times()).containsExactly(1L);
    assertThat(rig.gaps()).isEmpty();
  }

  private void writeText(int mebibytes) throws IOException {
    Wire head = header(4, 14, 2).i64(2).str(DEVICE).i32(1).schema("note", TEXT).i8(TEXT);
    byte[] piece = new byte[1024];
    Arrays.fill(piece, (byte) 'x');
    write(head.i32(mebibytes * MIB).bytes(), piece, mebibytes * 1024, new byte[1]);
  }

  /** Writes the entry piece by piece, since the test has no room for it either. */
  private void write(byte[] head, byte[] piece, int pieces, byte[] tail) throws IOException {
    Path file = region.add(0, 0, new WalWriter().requests(1, 1).live());
    byte[] rest = new Wire().raw(tail, separator(), row(3, 3), separator()).bytes();
    try (OutputStream out =
        new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.APPEND))) {
      int length = head.length + piece.length * pieces + rest.length;
      out.write(new Wire().i8(0).i32(length).raw(head).bytes());
      for (int i = 0; i < pieces; i++) {
        out.write(piece);
      }
      out.write(rest);
    }
  }
}
