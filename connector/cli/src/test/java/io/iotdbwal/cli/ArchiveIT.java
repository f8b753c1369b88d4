package io.iotdbwal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.States;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The release archive as a user has it: away from the checkout, in a service's bare locale. */
class ArchiveIT {
  private static final Path ROOT = Path.of(System.getProperty("iotdbwal.root"));
  private static final String VERSION = System.getProperty("iotdbwal.version");
  private static final Path PLUGIN_ZIP =
      ROOT.resolve("connector/plugin/target/iotdb-wal-plugin-" + VERSION + ".zip");
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @TempDir static Path opt;
  private static Path release;

  @TempDir Path work;

  @BeforeAll
  static void unpack() throws Exception {
    Path folder = Files.createDirectory(opt.resolve("my tools"));
    Path archive = ROOT.resolve("connector/cli/target/iotdb-wal-" + VERSION + ".tar.gz");
    Process tar =
        new ProcessBuilder(Run.strings("tar", "-xzf", archive, "-C", folder)).inheritIO().start();
    assertThat(tar.waitFor()).isZero();
    assertThat(names(folder)).containsExactly("iotdb-wal-" + VERSION);
    release = folder.resolve("iotdb-wal-" + VERSION);
  }

  @Test
  void layout() throws IOException {
    assertThat(names(release))
        .containsExactly(
            "CHANGELOG.md",
            "LICENSE",
            "README.md",
            "agent",
            "bin",
            "config",
            "deploy",
            "docs",
            "lib",
            "licenses",
            "plugin");
    assertThat(names(release.resolve("config"))).isEqualTo(names(ROOT.resolve("config")));
    for (String folder : List.of("deploy/systemd", "deploy/kubernetes")) {
      assertThat(names(release.resolve(folder))).isEqualTo(names(ROOT.resolve(folder)));
    }
    assertThat(names(release.resolve("docs"))).isEqualTo(names(ROOT.resolve("docs")));
    assertThat(names(release.resolve("agent"))).containsExactly("jmx_prometheus_javaagent.jar");
    try (ZipFile zip = new ZipFile(PLUGIN_ZIP.toFile())) {
      assertThat(names(release.resolve("plugin/iotdb-wal")).stream().map("iotdb-wal/"::concat))
          .containsExactlyInAnyOrderElementsOf(
              zip.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".jar")).toList());
    }
  }

  @Test
  void pluginZipHoldsNothingOfTheWorkerAndOnlyTheClientStubOfIotdb() throws IOException {
    List<String> classes = new ArrayList<>();
    try (ZipFile zip = new ZipFile(PLUGIN_ZIP.toFile())) {
      for (ZipEntry jar : zip.stream().filter(it -> it.getName().endsWith(".jar")).toList()) {
        try (ZipInputStream in = new ZipInputStream(zip.getInputStream(jar))) {
          for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
            classes.add(entry.getName());
          }
        }
      }
    }
    assertThat(classes)
        .contains("io/iotdbwal/connect/IoTDBWalSourceConnector.class")
        .containsOnlyOnce("org/apache/tsfile/enums/ColumnCategory.class")
        .noneMatch(
            Pattern.compile("org/apache/kafka/|net/jpountz/|org/slf4j/|ch/qos/logback/")
                .asPredicate())
        .filteredOn(name -> name.startsWith("org/apache/iotdb/") && name.endsWith(".class"))
        .isNotEmpty()
        .allMatch(name -> name.contains("/rpc/thrift/"));
  }

  @Test
  void demoNeedsACheckout() throws Exception {
    Run run = shell("iotdb-wal demo");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("demo needs a checkout");
  }

  @Test
  void version() throws Exception {
    assertThat(shell("iotdb-wal --version"))
        .isEqualTo(new Run(0, "iotdb-wal " + VERSION + "\n", ""));
  }

  @Test
  void dumpIsUtf8AndOpensAnyName() throws Exception {
    Path node = Corpus.copy("iotdb-2.0.10/table-types", work.resolve("data"));
    String expected = Run.of("dump", node).out();

    // The shell spells the name, since this JVM's own locale may not be able to.
    Run run =
        shell(
            """
            name=$(printf '\\346\\270\\251 \\345\\272\\246')
            cp -R data "$name"
            trap 'rm -r "$name"' EXIT
            printf 'iotdb.datanode.dir=%s/datanode\\n' "$name" >settings
            iotdb-wal dump --config settings
            """);

    assertThat(expected).contains("北京");
    assertThat(run).isEqualTo(new Run(0, expected, ""));
  }

  @Test
  void dumpIntoClosedPipeIsQuiet() throws Exception {
    Corpus.copy("iotdb-2.0.10/tree-types", work);
    assertThat(shell("iotdb-wal dump datanode | true")).isEqualTo(new Run(0, "", ""));
  }

  @Test
  void gapIsLoggedInOnePlainLine() throws Exception {
    Path node = Corpus.copy("iotdb-2.0.10/fragments", work);
    Files.writeString(node.resolve("wal/kiln43-3/_5-10-1.wal"), "V2-WAL and no segment");

    Run run = shell("iotdb-wal dump datanode");

    assertThat(run.status()).isEqualTo(3);
    assertThat(run.err().lines())
        .allMatch(line -> line.startsWith("WARN "))
        .anyMatch(line -> line.startsWith("WARN WAL gap") && line.contains("_5-10-1.wal"));
  }

  @Test
  void doctorTakesTheShippedSettings() throws Exception {
    States.copy("iotdb-2.0.12/tree", work);

    Run run = shell("iotdb-wal doctor " + shipped("connector.properties"));

    assertThat(run.status()).as(run.out()).isZero();
    assertThat(run.rows()).anyMatch(row -> row.matches("ok slot .* a link from .* works"));
    assertThat(run.err()).isEmpty();
  }

  @Test
  void pinKeepsNewFilesWithinItsLimitAndReportsThemUntilSigterm() throws Exception {
    Path region = Corpus.copy("iotdb-2.0.10/fragments", work).resolve("wal/kiln43-3");
    Path links = work.resolve("wal-slots/plant/regions/kiln43-3/0");
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Process pin =
        start(
            """
            ln -s "$RELEASE" release
            export JAVA_OPTS=-javaagent:release/agent/jmx_prometheus_javaagent.jar=127.0.0.1:%d:release/config/jmx-exporter.yaml
            exec iotdb-wal pin %s --set slot.max.bytes=2000 --set newer.key=1 --set record.encoding=struct
            """
                .formatted(port, shipped("connector.json")));
    try {
      await().atMost(PATIENCE).until(() -> !pin.isAlive() || read("err").contains("Ready: "));
      assertThat(links.resolve("_0-0-1.wal")).as(read("err")).exists();

      Files.writeString(region.resolve("_11-22-1.wal"), "V2-WAL");
      Files.delete(region.resolve("_0-0-1.wal"));
      Files.delete(region.resolve("_1-4-1.wal"));

      await().atMost(PATIENCE).until(() -> Files.exists(links.resolve("_11-22-1.wal")));
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(scrape(port))
                      .contains("iotdb_wal_slot_bytes{connector=\"plant\",node=\"1\"} 1419.0"));
      assertThat(links.resolve("_0-0-1.wal.note")).exists();
      await().atMost(PATIENCE).until(() -> read("err").contains("WARN No worker has claimed"));
      Files.createFile(work.resolve("wal-slots/plant/connector.claim"));
      await().atMost(PATIENCE).until(() -> read("err").contains("INFO A worker has claimed"));
      pin.destroy();
      assertThat(finish(pin).status()).isZero();
      assertThat(read("err")).contains("Unknown key", "has reached slot.max.bytes", "Stopped");
      assertThat(links.resolve("_1-4-1.wal")).hasSize(1419);
    } finally {
      pin.destroyForcibly();
    }
  }

  @Test
  void pinWaitsForANewNodeAndKeepsItsFirstFile() throws Exception {
    Process pin = startWaitingPin();
    try {
      startNode();
      Path region = Files.createDirectory(work.resolve("datanode/wal/root.sg-1"));
      Files.writeString(region.resolve("_0-0-1.wal"), "V2-WAL");

      Path link = work.resolve("wal-slots/plant/regions/root.sg-1/0/_0-0-1.wal");
      await().atMost(PATIENCE).until(() -> Files.exists(link) && read("err").contains("Ready: "));
      assertThat(Files.isSameFile(link, region.resolve("_0-0-1.wal"))).isTrue();
    } finally {
      pin.destroyForcibly().waitFor();
    }
  }

  @Test
  void aSignalEndsAWaitingPinWithZero() throws Exception {
    Process pin = startWaitingPin();

    pin.destroy();

    assertThat(finish(pin).status()).isZero();
    assertThat(work.resolve("wal-slots")).doesNotExist();
  }

  @Test
  void pinStillRefusesAnotherConnectorsSlotAfterWaiting() throws Exception {
    Files.writeString(
        Files.createDirectories(work.resolve("wal-slots/plant")).resolve("slot.properties"),
        "version=1\nconnector=other\ndatanode=c/7\n");
    Process pin = startWaitingPin();

    startNode();

    Run run = finish(pin);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("belongs to connector \"other\"").doesNotContain("Stopped");
  }

  private Process startWaitingPin() throws IOException {
    Process pin = start("exec iotdb-wal pin " + shipped("connector.json"));
    await().atMost(PATIENCE).until(() -> !pin.isAlive() || read("err").contains("Waiting for"));
    assertThat(pin.isAlive()).as(read("err")).isTrue();
    return pin;
  }

  /** What a DataNode's first start leaves, before it has a region. */
  private void startNode() throws IOException {
    Files.createDirectories(work.resolve("datanode/wal"));
    Files.writeString(
        Files.createDirectory(work.resolve("datanode/system")).resolve("system.properties"),
        "cluster_id=c\ndata_node_id=7\n");
  }

  private static String shipped(String file) {
    return "--config \"$RELEASE/config/%s\" --set iotdb.datanode.dir=\"$PWD/datanode\""
            .formatted(file)
        + " --set slot.min.free.percent=0";
  }

  private Run shell(String script) throws Exception {
    return finish(start(script));
  }

  private Process start(String script) throws IOException {
    ProcessBuilder shell =
        new ProcessBuilder("bash", "-euo", "pipefail", "-c", script)
            .directory(work.toFile())
            .redirectOutput(work.resolve("out").toFile())
            .redirectError(work.resolve("err").toFile());
    shell.environment().clear();
    shell.environment().put("PATH", release.resolve("bin") + ":" + System.getenv("PATH"));
    shell.environment().put("JAVA_HOME", System.getProperty("java.home"));
    shell.environment().put("RELEASE", release.toString());
    return shell.start();
  }

  private Run finish(Process process) throws Exception {
    try {
      assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
      return new Run(process.exitValue(), read("out"), read("err"));
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }

  private String read(String name) throws IOException {
    return Files.readString(work.resolve(name));
  }

  private static String scrape(int port) throws IOException {
    URI metrics = URI.create("http://127.0.0.1:" + port + "/metrics");
    try (InputStream in = metrics.toURL().openStream()) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private static List<String> names(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }
}
