package io.iotdbwal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotSettings;
import io.iotdbwal.testing.FaultyDisk;
import io.iotdbwal.testing.FaultyDisk.Call;
import io.iotdbwal.testing.ManualTime;
import io.iotdbwal.testing.State;
import io.iotdbwal.testing.States;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class DataChecksTest {
  private static final String CASE = "iotdb-2.0.1-beta/types";

  @TempDir Path home;
  private Path node;

  @BeforeEach
  void install() {
    node = States.copy(CASE, home);
  }

  @ParameterizedTest
  @MethodSource("io.iotdbwal.testing.States#cases")
  void countsTheSealedFilesOfRealFolders(String name) throws IOException {
    node = States.dataNode(name);
    List<Path> sealed = sealed();
    long bytes = sealed.stream().mapToLong(file -> file.toFile().length()).sum();

    assertThat(check("snapshot.mode=initial"))
        .contains("ok data", "have " + sealed.size() + " TsFile", " of " + Sizes.print(bytes))
        .contains("It will be sent", "Failures: 0. Warnings: 0.");
  }

  @Test
  void theTimesAreThoseOfTheRows() throws IOException {
    LongSummaryStatistics times =
        State.expected(CASE).stream().mapToLong(State.Cell::time).summaryStatistics();

    assertThat(check())
        .contains("from " + times.getMin() + " (", "through " + times.getMax() + " (");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          snapshot.mode=when_needed   | ok history   | It will be sent
          snapshot.mode=no_data       | WARN history | when_needed before the first start
          slot.mode=off               | WARN history | set slot.mode=link
          replicated.inserts=skip     | ok history   | No resync can send it
          database.include.list=other | ok history   | no sealed TsFile
          """)
  void saysWhetherTheHistoryIsSent(String setting, String finding, String text) throws IOException {
    assertThat(check(setting)).contains(finding, text, "Failures: 0.");
  }

  @Test
  void onlyAStoredStartOfATaskCountsAsAnEarlierStart() throws IOException {
    DataNode opened = DataNode.open(Disk.LOCAL, node, List.of());
    Slot slot = Slot.open(Disk.LOCAL, opened, new SlotSettings("plant", List.of(), 1, 0, 1));
    slot.claims().take("connector");
    assertThat(check("snapshot.mode=initial")).contains("It will be sent");

    slot.claims().take("task-0");
    slot.firstStart().keep(true, Map.of());
    assertThat(check("snapshot.mode=initial")).contains("It will be sent");

    slot.firstStart().forget();
    assertThat(check("snapshot.mode=initial")).contains("an earlier start", "iotdb-wal resync");
    assertThat(check()).contains("an earlier start", "Warnings: 0.");
    assertThat(check("name=other", "slot.dir=" + slot.roots().get(0)))
        .contains("unchecked history");
  }

  @ParameterizedTest
  @CsvSource({"no_data, WARN", "initial, FAIL", "when_needed, FAIL"})
  void aWrongFolderFailsWhereASnapshotNeedsIt(String mode, String level) throws IOException {
    assertThat(check("snapshot.mode=" + mode, "iotdb.data.dirs=" + node + "/data," + node + "/no"))
        .contains(level + " data \"" + node + "/no\" does not exist", "dn_data_dirs");
    assertThat(check("snapshot.mode=" + mode, "iotdb.data.dirs=" + node))
        .contains(level + " data", "neither sequence/ nor unsequence/")
        .doesNotContain("history");
  }

  @ParameterizedTest
  @CsvSource({"LIST, data", "LIST, 0", "OPEN, .tsfile", "OPEN, .resource", "STAT, times.txt"})
  void aMissingPermissionIsNamed(Call call, String ending) throws IOException {
    FaultyDisk disk = new FaultyDisk();
    disk.fail(call, path -> path.toString().endsWith(ending), new AccessDeniedException(ending));

    assertThat(check(disk, Time.SYSTEM, "snapshot.mode=initial"))
        .contains("FAIL data", "has no permission for", ending + "\"", "Another user");
  }

  @Test
  void aDamagedResourceFileIsNamed() throws IOException {
    for (Path file : sealed()) {
      Files.writeString(Path.of(file + ".resource"), "damaged");
    }
    assertThat(check("snapshot.mode=initial"))
        .contains("FAIL data Cannot read", ".resource\"", "Repair or unload that file")
        .doesNotContain("Exception", "dn_data_dirs");
  }

  @Test
  void aFileThatACompactionRemovesMeanwhileIsNoFinding() throws IOException {
    FaultyDisk disk = new FaultyDisk();
    disk.fail(Call.OPEN, FaultyDisk.ANY, new NoSuchFileException("compacted"));

    assertThat(check(disk, Time.SYSTEM, "snapshot.mode=initial"))
        .contains("ok history", "Failures: 0.");
  }

  @Test
  void aLongCountIsStoppedAndSaysSo() throws IOException {
    ManualTime time = new ManualTime();
    FaultyDisk slow = new FaultyDisk();
    slow.before(Call.STAT, path -> path.toString().endsWith(".tsfile"), () -> time.advance(3000));

    assertThat(check(slow, time, "snapshot.mode=initial"))
        .contains("at least 2 TsFiles", "It will be sent");
    assertThat(sealed()).hasSizeGreaterThan(2);
  }

  private List<Path> sealed() throws IOException {
    try (Stream<Path> files = Files.walk(node.resolve("data"))) {
      return files.filter(file -> Files.exists(Path.of(file + ".resource"))).toList();
    }
  }

  private String check(String... pairs) throws IOException {
    return check(Disk.LOCAL, Time.SYSTEM, pairs);
  }

  private String check(Disk disk, Time time, String... pairs) throws IOException {
    Map<String, String> settings =
        new HashMap<>(Map.of("name", "plant", "iotdb.datanode.dir", node.toString()));
    Stream.of(pairs).map(it -> it.split("=", 2)).forEach(pair -> settings.put(pair[0], pair[1]));
    ConnectorConfig config = new ConnectorConfig(settings);
    Findings findings = new Findings();
    new DataChecks(findings, disk, time, config).run(config.dataNode(Disk.LOCAL));
    StringWriter out = new StringWriter();
    findings.print(new PrintWriter(out));
    return out.toString().replaceAll(" +", " ");
  }
}
