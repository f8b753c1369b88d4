package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.servers.Checkout;
import io.iotdbwal.testing.servers.KafkaBroker;
import io.iotdbwal.testing.servers.KafkaRelease;
import io.iotdbwal.testing.servers.Ports;
import io.iotdbwal.testing.servers.Sandbox;
import io.iotdbwal.testing.servers.SandboxFiles;
import io.iotdbwal.testing.servers.TopicReader;
import io.iotdbwal.testing.servers.Tuning;
import io.iotdbwal.testing.servers.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Follows {@code docs/deployment.md} and {@code docs/offsets.md} from the archive alone, with other
 * paths and ports.
 */
class DeploymentIT {
  private static final String CASE = "iotdb-2.0.10/fragments";
  private static final String REGION = "kiln43-3";

  @TempDir Path machine;
  private final List<Step> steps = new ArrayList<>();
  private final int restPort = Ports.free();
  private final int metricsPort = Ports.free();
  private Sandbox sandbox;
  private KafkaBroker broker;

  /** One block of commands, in a terminal of its own. */
  private record Step(Process shell, Path log) {
    String output() {
      return SandboxFiles.read(log);
    }

    String finish() throws InterruptedException {
      assertThat(shell.waitFor(Wait.TIMEOUT.toSeconds(), TimeUnit.SECONDS)).as(output()).isTrue();
      assertThat(shell.exitValue()).as(output()).isZero();
      return output();
    }

    void awaitOutput(Predicate<String> condition) {
      await()
          .atMost(Wait.TIMEOUT)
          .failFast(() -> assertThat(shell.isAlive()).as(output()).isTrue())
          .until(this::output, condition);
    }

    /** The records that a console consumer has printed, without a line that is still growing. */
    static List<String> records(String output) {
      return output
          .substring(0, output.lastIndexOf('\n') + 1)
          .lines()
          .filter(line -> line.startsWith("{\"op\":"))
          .toList();
    }
  }

  @AfterEach
  void endProcesses() {
    for (Step step : steps) {
      List<ProcessHandle> all = new ArrayList<>(step.shell().descendants().toList());
      all.add(step.shell().toHandle());
      all.forEach(ProcessHandle::destroyForcibly);
    }
    if (sandbox != null) {
      sandbox.close();
    }
  }

  @Test
  void thePageBringsRecordsIntoKafka() throws Exception {
    sandbox = new Sandbox(machine.resolve("sandbox"), Tuning.QUICK_START);
    broker = sandbox.broker(KafkaRelease.V4).start();
    prepareMachine();
    List<String> oneNode = blocks("deployment.md", "One node");
    assertThat(oneNode).hasSize(6);

    start(oneNode.get(0)).finish();
    for (Path file : SandboxFiles.list(machine.resolve("etc/iotdb-wal"))) {
      // The corpus has a log, and no data files.
      Files.writeString(file, localised(SandboxFiles.read(file)).replace("when_needed", "no_data"));
    }
    assertThat(start(oneNode.get(1)).finish()).contains("Failures: 0.");
    start(oneNode.get(2)).awaitOutput(output -> output.contains("Ready: "));
    Step worker = start(oneNode.get(3));
    worker.awaitOutput(output -> Ports.isListening(restPort));
    start(oneNode.get(4)).finish();
    // Waits for the first records, which a person would be too slow to overtake.
    int changes = Files.readAllLines(Corpus.ROOT.resolve(CASE).resolve("expected.jsonl")).size();
    List<String> all = new ArrayList<>();
    try (TopicReader topics = broker.read("iotdb\\..*")) {
      worker.awaitOutput(
          output -> {
            topics.drain(record -> all.add(record.value()));
            return all.size() >= changes;
          });
    }
    Step consumer = start(oneNode.get(5));

    List<String> expected = new ArrayList<>(all);
    assertPrinted(consumer, expected);
    assertThat(new HashSet<>(all)).hasSize(changes);
    assertThat(consumer.output())
        .contains("\"tasks\":[{", "RUNNING")
        .doesNotContain("FAILED")
        .containsPattern("subscription_consensus_wal_file_gap\\{.*" + REGION + ".*} 0\\.0");

    if (Boolean.getBoolean("iotdbwal.hasJq")) {
      changeOffsets(consumer, all, expected);
    }
  }

  /** These commands need jq, which only the profile {@code runbook} may assume. */
  private void changeOffsets(Step consumer, List<String> all, List<String> expected)
      throws Exception {
    start(offsets("Stop the connector")).finish();
    assertThat(start(offsets("View the offsets")).finish()).contains("/1/" + REGION + "\"");
    String move = offsets("Move one region");
    assertThat(start(move.replace("file=3", "file=900").strip() + " || true").finish())
        .contains("has no file 900. Its files are 0 to 10");
    resetCountersAndDeleteAStray();
    start(move).finish();
    start(offsets("Resume the connector")).finish();
    Pattern fromFile3 = Pattern.compile("\"region\":\"" + REGION + "\",\"epoch\":0,\"file\":[3-9]");
    assertThat(expected.addAll(all.stream().filter(fromFile3.asPredicate()).toList())).isTrue();
    assertPrinted(consumer, expected);

    start(offsets("Stop the connector")).finish();
    start(offsets("Delete all offsets")).finish();
    start(offsets("Resume the connector")).finish();
    expected.addAll(all);
    assertPrinted(consumer, expected);
  }

  /** Gives each region a gap's count and a copy under another cluster, for the page to undo. */
  private void resetCountersAndDeleteAStray() throws Exception {
    String prepare =
        """
        curl -fsS $connector/offsets |
          jq '.offsets |= map(select(.offset.file) | .offset.file_gap = 7
            | ., (.partition.wal |= "stray-" + .))' |
          curl -fsS -X PATCH -H 'Content-Type: application/json' --data @- $connector/offsets
        """;
    start(variables() + prepare).finish();
    start(offsets("Delete a stray offset")).finish();
    start(offsets("Reset the gap counters")).finish();

    List<String> lines = start(offsets("View the offsets")).finish().lines().toList();
    assertThat(lines)
        .noneMatch(line -> line.contains("stray-"))
        .anyMatch(line -> line.contains("/root.mast24") && line.contains("\"file_gap\":7"))
        .anyMatch(line -> line.contains("/" + REGION) && !line.contains("file_gap"));
  }

  private static void assertPrinted(Step consumer, List<String> expected) {
    consumer.awaitOutput(output -> Step.records(output).size() >= expected.size());
    assertThat(Step.records(consumer.output())).containsExactlyInAnyOrderElementsOf(expected);
  }

  /** What the page assumes: IoTDB's files, Kafka's scripts and the download. */
  private void prepareMachine() throws IOException {
    Corpus.copy(CASE, machine.resolve("opt/iotdb/data"));
    script("connect-distributed.sh", "org.apache.kafka.connect.cli.ConnectDistributed");
    script("kafka-console-consumer.sh", "org.apache.kafka.tools.consumer.ConsoleConsumer");
    Path home = Files.createDirectory(machine.resolve("home"));
    // The newest, since a change of version leaves the old archive in place.
    Path archive =
        SandboxFiles.list(Checkout.root().resolve("connector/cli/target")).stream()
            .filter(file -> file.toString().endsWith(".tar.gz"))
            .max(Comparator.comparingLong(file -> file.toFile().lastModified()))
            .orElseThrow();
    Files.copy(archive, home.resolve(archive.getFileName()));
  }

  private void script(String name, String mainClass) throws IOException {
    Path bin = Files.createDirectories(machine.resolve("opt/kafka/bin"));
    String options =
        String.join(" ", Tuning.QUICK_START.jvmOptions())
            + " -Xmx512m "
            + KafkaRelease.V4.loggingOption(bin);
    String text =
        "#!/bin/sh\nexec \"$JAVA_HOME/bin/java\" %s $KAFKA_OPTS -cp '%s' %s \"$@\"\n"
            .formatted(options, KafkaRelease.V4.classPath(), mainClass);
    assertThat(Files.writeString(bin.resolve(name), text).toFile().setExecutable(true)).isTrue();
  }

  private Step start(String block) throws IOException {
    Path home = machine.resolve("home");
    Path log = machine.resolve("step-" + steps.size() + ".log");
    ProcessBuilder shell =
        new ProcessBuilder("bash", "-eo", "pipefail", "-c", localised(block))
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    Map<String, String> environment = shell.environment();
    environment.keySet().retainAll(List.of("PATH"));
    environment.put("HOME", home.toString());
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    Step step = new Step(shell.start(), log);
    steps.add(step);
    return step;
  }

  private String localised(String text) {
    return text.replaceAll("(?<![\\w/.-])/(opt|etc)\\b", machine + "/$1")
        .replace("localhost:9092", broker.address())
        .replace("127.0.0.1:8083", Ports.HOST + ":" + restPort)
        .replace("127.0.0.1:9404", Ports.HOST + ":" + metricsPort);
  }

  /** The one block under a heading of the page on offsets. */
  private static String offsets(String heading) {
    List<String> blocks = blocks("offsets.md", heading);
    assertThat(blocks).hasSize(1);
    return variables() + blocks.get(0);
  }

  private static String variables() {
    return blocks("offsets.md", "Offsets").get(0).replace("root.plant-1", REGION);
  }

  private static List<String> blocks(String file, String heading) {
    String page = SandboxFiles.read(Checkout.root().resolve("docs").resolve(file));
    String section = found("(?sm)^##? " + heading + "\n(.*?)\n## ", page).get(0);
    return found("(?s)```sh\n(.*?)```", section);
  }

  private static List<String> found(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
