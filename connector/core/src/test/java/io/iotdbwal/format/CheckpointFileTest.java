package io.iotdbwal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.iotdbwal.format.CheckpointFile.Memtable;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.States;
import io.iotdbwal.testing.WalWriter;
import io.iotdbwal.testing.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CheckpointFileTest {
  private static final String SERVER_HOME = "/opt/iotdb/data/datanode/";

  /** The magic, the head's segment and that of an empty list. */
  private static final int EMPTY_FILE_BYTES = 29;

  @ParameterizedTest
  @MethodSource("io.iotdbwal.testing.States#cases")
  void theMemtablesThatAreNotFlushedAreTheEmptyTsFiles(String name) throws IOException {
    Path node = States.dataNode(name);
    List<Path> open = new ArrayList<>();
    for (Path file : RealFiles.under(node, ".checkpoint")) {
      CheckpointFile read = CheckpointFile.read(RealFiles.open(file));
      read.created().values().stream()
          .filter(memtable -> !read.flushed().contains(memtable.id()))
          .forEach(memtable -> open.add(node.resolve(memtable.tsFile().replace(SERVER_HOME, ""))));
    }
    List<Path> empty = new ArrayList<>();
    for (Path file : RealFiles.under(node, ".tsfile")) {
      if (Files.size(file) == 0) {
        empty.add(file);
      }
    }

    assertThat(open).containsExactlyInAnyOrderElementsOf(empty);
  }

  @Test
  void aMemtableNamesItsFileAndItsFirstWalFile() throws IOException {
    MemoryFile file = RealFiles.of("iotdb-2.0.1-beta/part-wal", "lathe44db-73/_0.checkpoint");
    String tsFile = SERVER_HOME + "data/unsequence/lathe44db/73/0/1798218250904-3-0-0.tsfile";

    CheckpointFile read = CheckpointFile.read(file);

    assertThat(read.created()).hasSize(5).containsEntry(252L, new Memtable(252, tsFile, 24));
    assertThat(read.flushed()).containsExactlyInAnyOrder(248L, 249L, 251L);
  }

  @Test
  void everyCheckpointOfTheCorpusIsComplete() throws IOException {
    for (Path file : RealFiles.under(Corpus.ROOT, ".checkpoint")) {
      assertThat(CheckpointFile.read(RealFiles.open(file)).complete()).as("%s", file).isTrue();
    }
  }

  @Test
  void aFileCutAnywhereGivesItsWholeRecords() throws IOException {
    for (Path path : RealFiles.under(States.ROOT, ".checkpoint")) {
      MemoryFile file = RealFiles.open(path);
      CheckpointFile longer = CheckpointFile.read(file);
      while (file.visible-- > 0) {
        CheckpointFile read = CheckpointFile.read(file);

        assertThat(read.complete()).isEqualTo(file.visible >= EMPTY_FILE_BYTES);
        assertThat(longer.created().entrySet().containsAll(read.created().entrySet())).isTrue();
        assertThat(longer.flushed().containsAll(read.flushed())).isTrue();
        assertThat(facts(longer) - facts(read)).isBetween(0, 1);
        longer = read;
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"2,false", "2,true", "3,false", "3,true"})
  void aLaterFileStartsWithTheOpenMemtables(int format, boolean lz4) throws IOException {
    byte[] open = new Wire().i8(0).i32(2).i64(7).str("a").i64(3).i64(9).str("b").i64(4).bytes();
    byte[] flushed = new Wire().i8(2).i32(1).i64(7).str("a").i64(3).bytes();
    WalWriter writer = new WalWriter(format).segment(new Wire().i64(12).bytes());
    byte[] file = writer.segments(open.length, lz4, open).segment(flushed).live();

    assertThat(CheckpointFile.read(new MemoryFile(file)))
        .isEqualTo(
            new CheckpointFile(
                12,
                Map.of(7L, new Memtable(7, "a", 3), 9L, new Memtable(9, "b", 4)),
                Set.of(7L),
                true));
  }

  @Test
  void whatCannotBeReadIsNamed() {
    MemoryFile large = new MemoryFile(new WalWriter().live());
    large.visible = (64 << 20) + 1;

    assertRefused(new MemoryFile(new byte[20]), "does not start with V2-WAL");
    assertRefused(large, "more than the limit");
    assertRefused(withRecord(new Wire().i8(3)), "in record 0, the type 3");
    assertRefused(withRecord(new Wire().i8(0).i32(-1)), "count is -1");
    assertRefused(withRecord(new Wire().i8(0).i32(1 << 30)), "passes the limit");
    assertRefused(withRecord(new Wire().i8(0).i32(1).i64(1).i32(1 << 30)), "length is 1073741824");
    assertRefused(withRecord(new Wire().i8(0).i32(1).i64(1)), "record 0 passes the end");
  }

  @ParameterizedTest
  @CsvSource({
    "_0.checkpoint,0",
    "_12.checkpoint,12",
    "_0-0-1.wal,",
    "_1.checkpoint.tmp,",
    "_99999999999999999999.checkpoint,"
  })
  void onlyACheckpointsNameHasAVersion(String name, Long version) {
    assertThat(CheckpointFile.versionOf(name)).isEqualTo(version);
  }

  @Test
  void aSealedWalFilesFooterHasTheMemtableIdsOfItsEntries() throws IOException {
    for (Path file : RealFiles.under(States.ROOT, ".wal")) {
      WalFileReader reader = RealFiles.walReader(file);
      reader.refresh();
      Set<Long> listed = reader.memTableIds();
      Set<Long> met =
          MemoryFile.entries(reader, 0).stream().map(Entry::memTableId).collect(Collectors.toSet());

      assertThat(listed).as("%s", file).isEqualTo(reader.sealedEntries().isPresent() ? met : null);
    }
  }

  private static int facts(CheckpointFile file) {
    return file.created().size() + file.flushed().size();
  }

  private static MemoryFile withRecord(Wire record) {
    return new MemoryFile(new WalWriter().segment(new byte[8]).segment(record.bytes()).live());
  }

  private static void assertRefused(MemoryFile file, String problem) {
    assertThatIOException()
        .isThrownBy(() -> CheckpointFile.read(file))
        .withMessageContaining(problem);
  }
}
