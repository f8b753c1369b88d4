package io.iotdbwal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.iotdbwal.io.Disk;
import io.iotdbwal.node.Consensus;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotSettings;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.RegionFolder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test breaks one thing in an IoTDB home that is in order. */
class DoctorTest {
  @TempDir Path home;
  private Path node;
  private Path conf;
  private Path configNode;
  private Path settings;

  @BeforeEach
  void install() throws IOException {
    node = Corpus.copy("iotdb-2.0.10/fragments", home.resolve("data"));
    Files.createDirectories(node.resolve("data/sequence"));
    configNode = home.resolve("data/confignode/system/confignode-system.properties");
    conf = Files.createDirectory(home.resolve("conf")).resolve("iotdb-system.properties");
    // Floors this low keep the test machine's free space out of the findings.
    Files.writeString(conf, "wal_async_mode_fsync_delay_in_ms=1\ndisk_space_warning_threshold=0\n");
    settings =
        Files.writeString(
            home.resolve("connector.properties"),
            """
            name=plant
            connector.class=io.iotdbwal.connect.IoTDBWalSourceConnector
            slot.min.free.percent=1
            slot.max.bytes=50000000
            iotdb.datanode.dir=%s
            """
                .formatted(node));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"record.encoding=json", "record.encoding=struct\nvalue.converter=ByteArray"})
  void aConverterThatDoesNotFitTheEncodingStopsNoOtherCheck(String lines) throws IOException {
    Files.writeString(settings, lines, StandardOpenOption.APPEND);

    assertThat(doctor().out())
        .contains("record.encoding=", "Failures: 1. Warnings: 0. Unchecked: 0.");
  }

  @Test
  void validSetUpPassesEveryCheckAndIsLeftAsItWas() throws IOException {
    List<String> before = Run.tree(home);

    Run run = doctor();

    assertThat(run.status()).isZero();
    assertThat(run.out()).contains("Failures: 0. Warnings: 0. Unchecked: 0.");
    for (String topic :
        List.of(
            "settings",
            "folder",
            "wal mode",
            "wal dirs",
            "data dirs",
            "data",
            "history",
            "files",
            "protocol",
            "precision",
            "release")) {
      assertThat(run.rows()).anyMatch(row -> row.startsWith("ok " + topic));
    }
    assertThat(run.out()).contains("a link from", "enough for a full slot of 47.7 MiB");
    assertThat(Run.tree(home)).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          errors.tolerance=ALL                 | FAIL settings  | Use none
          slot.mdoe=off                        | FAIL settings  | Did you mean slot.mode?
          gap.policy=fial                      | FAIL settings  | Did you mean fail?
          iotdb.datanode.dir=                  | FAIL settings  | holds wal/ and system/
          producer.override.acks=1             | FAIL settings  | Remove the setting
          topic.creation.default.cleanup.policy=compact | FAIL settings | cleanup.policy=delete
          transforms=flatten                   | WARN settings  | Exempt both topics
          topic.creation.default.partitions=3  | WARN settings  | retention.ms=-1
          name=                                | WARN settings  | Add name
          slot.dir=relative                    | WARN settings  | Write "/
          iotdb.data.dirs=relative             | WARN settings  | Write "/
          iotdb.datanode.dir=/no/such. folder  | FAIL folder    | Set iotdb.datanode.dir
          database.include.list=other          | WARN files     | match whole names
          timestamp.precision=ns               | FAIL precision | Leave timestamp.precision out
          slot.mode=off                        | WARN slot      | Set slot.mode=link
          slot.min.free.percent=100            | FAIL space     | lower slot.min.free.percent
          slot.min.free.percent=0              | WARN space     | to 2 or more
          slot.max.bytes=9000000000000000000   | WARN space     | lower slot.max.bytes
          slot.max.bytes=10                    | WARN space     | Raise it
          """)
  void aWrongConnectorSettingIsFoundWithItsRemedy(String setting, String finding, String remedy) {
    Run run = doctor(setting);
    assertHas(run, finding, remedy);
    if (!setting.startsWith("slot.dir")) { // The working directory may be on another mount.
      assertThat(run.status()).isEqualTo(finding.startsWith("FAIL") ? 1 : 0);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          wal_mode=DISABLE                       | FAIL wal mode    | Set wal_mode=ASYNC
          wal_async_mode_fsync_delay_in_ms=10    | WARN wal mode    | SET CONFIGURATION
          wal_async_mode_fsync_delay_in_ms=      | WARN wal mode    | SET CONFIGURATION
          dn_wal_dirs=data/datanode/wal, /disk2  | FAIL wal dirs    | wal,/disk2"
          dn_wal_dirs=conf                       | FAIL wal dirs    | Set iotdb.wal.dirs
          dn_wal_dirs=/in/a/container            | WARN wal dirs    | as a mount may be
          dn_data_dirs=data/datanode/data,/a;/b  | WARN data dirs   | data,/a,/b"
          dn_data_dirs=/in/a/container           | WARN data dirs   | as a mount may be
          data_replication_factor=2              | WARN replication | replicated.inserts=owner
          disk_space_warning_threshold=0.1       | WARN space       | to 12 or more
          """)
  void aWrongIotdbSettingIsFoundWithItsRemedy(String setting, String finding, String remedy)
      throws IOException {
    append(conf, setting);
    Run run = doctor();
    assertHas(run, finding, remedy);
    assertThat(run.status()).isEqualTo(finding.startsWith("FAIL") ? 1 : 0);
  }

  @Test
  void followingTheRemediesClearsTheFindings() throws IOException {
    Path second = Files.createDirectory(home.resolve("wal2"));
    Files.createFile(second.resolve(".iotdb-lock"));
    append(conf, "wal_mode=SYNC\ndn_wal_dirs=data/datanode/wal,wal2");

    Run run = doctor("iotdb.wal.dirs=" + node + "/wal," + second);

    assertThat(run.out()).contains("Failures: 0. Warnings: 0. Unchecked: 0.");
  }

  @Test
  void aDataFolderThatASnapshotWouldMissFailsAndAnExtraOneWarns() throws IOException {
    Path cold = Files.createDirectories(home.resolve("cold/unsequence")).getParent();
    String both = "iotdb.data.dirs=" + node + "/data," + cold;
    assertHas(doctor(both), "WARN data dirs", "to \"" + node + "/data\"");

    append(conf, "dn_data_dirs=data/datanode/data; cold");
    assertHas(doctor("snapshot.mode=initial"), "FAIL data dirs", "/data," + cold + "\"");
    assertThat(doctor("snapshot.mode=initial", both).out()).contains("Failures: 0. Warnings: 0.");
  }

  @Test
  void ownersAreRecommendedUnderSkipTooUnlessThereIsOneReplica() throws IOException {
    assertThat(doctor("replicated.inserts=skip").out()).contains("Warnings: 0.");

    append(conf, "data_replication_factor=2");
    Run run = doctor("replicated.inserts=skip");

    assertHas(
        run,
        "WARN replication Under skip",
        "replicated.inserts=owner and snapshot.mode=when_needed, with a connection to IoTDB");
    assertThat(run.status()).isZero();
  }

  @Test
  void withoutIotdbsFilesItSaysWhatItCouldNotCheck() throws IOException {
    Path moved = Files.move(conf, home.resolve("elsewhere.properties"));
    Files.delete(configNode);

    Run run = doctor();

    assertThat(run.status()).isZero();
    assertHas(run, "unchecked wal mode", "--iotdb-config");
    assertHas(run, "unchecked wal dirs", "--iotdb-config");
    assertHas(run, "unchecked data dirs", "--iotdb-config");
    assertHas(run, "unchecked replication", "--iotdb-config");
    assertThat(run.rows()).as("the log itself shows it").contains("ok protocol IoTConsensus");
    assertHas(run, "WARN precision", "Set timestamp.precision");
    assertThat(Run.of("doctor", "--config", settings, "--iotdb-config", moved).rows())
        .anyMatch(row -> row.startsWith("ok wal mode"));
    Run.of("doctor", "--config", settings, "--iotdb-config", conf).assertRefused("does not exist");
  }

  @Test
  void otherProtocolsFailWhoeverNamesThem() throws IOException {
    String protocol =
        "data_region_consensus_protocol_class=org.apache.iotdb.consensus.iot.IoTConsensusV2";
    append(configNode, protocol);
    assertHas(doctor(), "FAIL folder", "Only IoTConsensus");

    Files.delete(configNode);
    append(conf, protocol);
    assertHas(doctor(), "FAIL protocol", "first started with");
  }

  @Test
  void theProtocolOfANodeWithNoWritesIsUncheckedWhateverItsOwnSettingSays() throws IOException {
    Files.delete(configNode);
    append(conf, "data_region_consensus_protocol_class=" + Consensus.IOT_CONSENSUS);
    Path empty = Files.createDirectory(home.resolve("empty"));

    assertHas(doctor("iotdb.wal.dirs=" + empty), "unchecked protocol", "SHOW VARIABLES");
  }

  @Test
  void consensusV2FailsByNameAndWarnsWhereOnlyItsLogIsSeen() throws IOException {
    Path v2 = Corpus.copy("iotdb-2.0.1-beta/consensus-v2", home.resolve("v2/a/b"));
    String[] cluster = {"iotdb.datanode.dir=" + v2, "replicated.inserts=skip"};
    assertThat(doctor(cluster).rows()).anyMatch(row -> row.matches("FAIL .*IoTConsensusV2.*"));
    Run.of("dump", v2).assertRefused("IoTConsensusV2");

    Files.move(v2.resolve("system/pipe"), home.resolve("elsewhere"));
    assertHas(doctor(cluster), "WARN protocol", "SHOW VARIABLES");
    try (LogLines log = new LogLines("io.iotdbwal")) {
      assertThat(Run.of("dump", v2, "--set=" + cluster[1]).out()).isEmpty();
      assertThat(log.lines()).anyMatch(line -> line.matches("WARN .*IoTConsensusV2.*"));
    }
  }

  @Test
  void aFollowerWithNoConfigNodeHasTheRightProtocol() {
    Path replica = Corpus.copy("iotdb-2.0.10/replicated-node2", home.resolve("replica/a/b"));
    assertThat(doctor("iotdb.datanode.dir=" + replica, "replicated.inserts=skip").rows())
        .contains("ok protocol IoTConsensus");
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          2.0.1-beta,     ,       WARN
          2.0.2-1,        ,       WARN
          2.0.4,          ,       WARN
          2.0.5,          ,       unchecked
          2.0.10,         ,       ok
          2.1.0-SNAPSHOT, ,       ok
          UNKNOWN,        ,       unchecked
          1.3.3,          ,       unchecked
          1.3.3,          2.0.3,  WARN
          2.0.2,          2.0.10, ok
          """)
  void releasesThatLoseTableDeletesWarn(String first, String installed, String level)
      throws IOException {
    append(node.resolve("system/system.properties"), "iotdb_version=" + first);
    if (installed != null) {
      Path lib = Files.createDirectory(home.resolve("lib"));
      Files.createFile(lib.resolve("iotdb-server-" + installed + ".jar"));
    }

    Run run = doctor();

    assertThat(run.rows()).anyMatch(row -> row.startsWith(level + " release"));
    assertThat(run.status()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "iotdb-2.0.1-beta/table-types, WARN",
    "iotdb-1.3.3/tree-types, ok",
    "iotdb-2.0.12/table-types, ok"
  })
  void theReleaseIsFoundInRealFolders(String name, String level) throws IOException {
    Path real = Corpus.copy(name, home.resolve("real/a/b"));
    if (name.contains("2.0.12")) { // As after an upgrade.
      append(real.resolve("system/system.properties"), "iotdb_version=2.0.2");
    }

    assertThat(doctor("iotdb.datanode.dir=" + real).rows())
        .anyMatch(row -> row.startsWith(level + " release"));
    assertThat(doctor("iotdb.datanode.dir=" + real, "skipped.operations=delete").rows())
        .noneMatch(row -> row.startsWith("WARN release"));
  }

  @Test
  void aLeftoverFolderWarnsAndTwoLogsOfOneRegionFail() throws IOException {
    Path second = home.resolve("wal2");
    Files.createDirectories(second.resolve("kiln43-3"));
    Run run = doctor("iotdb.wal.dirs=" + second + "," + node + "/wal");
    assertHas(run, "WARN folder", "Delete that folder");
    assertThat(run.status()).isZero();

    Path both = Corpus.copy("iotdb-2.0.1-beta/switched-folder", home.resolve("two/a/b"));
    assertHas(
        doctor("iotdb.datanode.dir=" + both, "iotdb.wal.dirs=%s/wal,%1$s/wal2".formatted(both)),
        "FAIL files",
        "so move \"" + both + "/wal/root.plant-1\"");
  }

  @Test
  void aRemovedNodeWithASlotOnlyWarns() throws IOException {
    DataNode opened = DataNode.open(Disk.LOCAL, node, List.of());
    Slot.open(Disk.LOCAL, opened, new SlotSettings("plant", List.of(), 1, 0, 1));
    for (Path region : opened.regions(Disk.LOCAL).values()) {
      new RegionFolder(region).remove();
    }
    Files.delete(node.resolve("system/system.properties"));

    Run run = doctor();

    assertHas(run, "WARN folder", "drain its slot");
    assertThat(run.status()).isZero();
    Run.of("dump", "--config", settings).assertRefused("removed from its cluster");
  }

  @Test
  void wrongFolderIsNotBlamedOnTheWalDirs() {
    Run run = doctor("iotdb.datanode.dir=" + node.getParent());
    assertHas(run, "FAIL folder", "Did you mean \"" + node);
    assertThat(run.out()).contains("Failures: 1.");
  }

  @Test
  void replicasAreSeenInTheLogItself() {
    Path replica = Corpus.copy("iotdb-2.0.10/replicated-node2", home.resolve("replica/a/b"));
    assertHas(doctor("iotdb.datanode.dir=" + replica), "WARN replication", "inserts=owner");
  }

  @Test
  void unsupportedFileFailsUnlessItsDatabaseIsLeftOut() throws IOException {
    Files.writeString(node.resolve("wal/kiln43-3/_0-0-1.wal"), "V9-WAL and more");
    assertHas(doctor(), "FAIL files", "leave its database out");
    assertThat(doctor("database.exclude.list=kiln43").status()).isZero();
  }

  @Test
  void damagedFileWarns() throws IOException {
    Files.writeString(node.resolve("wal/kiln43-3/_9-22-0.wal"), "just some text");
    assertHas(doctor(), "WARN files", "Run inspect");
  }

  @Test
  void slotFoldersThatCannotBeUsedFail() throws IOException {
    assertHas(doctor("slot.dir=" + node + "/wal/slot"), "FAIL slot", "a folder beside it");
    assertHas(doctor("slot.dir=" + conf + "/slot"), "FAIL slot", "a writable folder");

    Path slot = Files.createDirectories(home.resolve("data/wal-slots/plant"));
    Files.writeString(slot.resolve("slot.properties"), "version=1\nconnector=other\n");
    assertHas(doctor(), "FAIL slot", "Set another slot.dir");
  }

  @Test
  void linkAcrossMountsFails() throws IOException {
    Path memory = Path.of("/dev/shm");
    assumeTrue(
        Files.isWritable(memory) && !Files.getFileStore(memory).equals(Files.getFileStore(home)),
        "needs a second mount");
    Path other = Files.createTempDirectory(memory, "doctor");
    try {
      assertHas(doctor("slot.dir=" + other + "/slot"), "FAIL slot", "the same mount");
      assertThat(doctor("slot.dir=" + other + "/slot").out()).doesNotContain("[/");
      assertThat(other).isEmptyDirectory();
    } finally {
      Files.delete(other);
    }
  }

  @Test
  void fileThatOnlyTheCommandsCanReadWarns() throws IOException {
    Files.writeString(settings, "\ufeff" + Files.readString(settings));
    assertHas(doctor(), "WARN settings", "no byte order mark");
  }

  @Test
  void aRemedyIsSeparateFromItsProblemWhateverTheValueHolds() {
    assertThat(doctor("gap.policy=fail\". x").rows())
        .containsSequence(
            "FAIL settings gap.policy cannot be \"fail\\\". x\"",
            "-> Did you mean fail? The values are continue, fail");
  }

  @Test
  void iotdbsSettingsMayBeInUtf16() throws IOException {
    Files.writeString(conf, "wal_mode=DISABLE\r\n", StandardCharsets.UTF_16);
    assertHas(doctor(), "FAIL wal mode", "Set wal_mode=ASYNC");
  }

  private Run doctor(String... overrides) {
    List<Object> args = new ArrayList<>(List.of("doctor", "--config", settings));
    for (String override : overrides) {
      args.add("--set=" + override);
    }
    return Run.of(args.toArray());
  }

  private static void assertHas(Run run, String finding, String remedy) {
    List<String> rows = run.rows();
    String row = rows.stream().filter(each -> each.startsWith(finding)).findFirst().orElse(null);
    assertThat(row).as(finding + " in\n" + run.out() + run.err()).isNotNull();
    assertThat(rows.get(rows.indexOf(row) + 1)).startsWith("-> ").contains(remedy);
  }

  private static void append(Path file, String line) throws IOException {
    Files.writeString(file, "\n" + line + "\n", StandardOpenOption.APPEND);
  }
}
