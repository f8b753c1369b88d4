package io.iotdbwal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Platform;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.resync.ResyncRequest;
import io.iotdbwal.resync.ResyncRequests;
import io.iotdbwal.slot.Keeper;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotKeeper;
import io.iotdbwal.slot.SlotSettings;
import io.iotdbwal.testing.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResyncTest {
  private static final String TABLE_REGION = "kiln43-3";

  @TempDir Path home;
  private Path node;
  private Slot slot;
  private Path root;

  @BeforeEach
  void install() throws IOException {
    node = Corpus.copy("iotdb-2.0.10/fragments", home);
    DataNode opened = DataNode.open(Disk.LOCAL, node, List.of());
    slot = Slot.open(Disk.LOCAL, opened, new SlotSettings("plant", List.of(), 1, 0, 1));
    root = slot.roots().get(0);
  }

  @Test
  void everyRegionGetsARequestThatWaitsForAWorker() throws IOException {
    Run run = resync("");

    List<ResyncRequest> requests = take();
    assertThat(requests)
        .map(ResyncRequest::region)
        .hasSizeGreaterThan(1)
        .containsExactlyInAnyOrderElementsOf(Disk.LOCAL.list(node.resolve("wal")));
    assertThat(requests).allMatch(each -> each.range().equals(TimeRange.ALL) && !each.clear());
    assertThat(run.rows())
        .containsAll(requests.stream().map(each -> each.region() + " " + each.id()).toList());
    assertThat(run.out()).contains("all times, with no clear of the whole range");
    assertThat(run.err()).startsWith("WARN No worker is following").contains("requests wait");
    assertThat(run.status()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "--database kiln43",
    "--region kiln43-3",
    "--database kiln43 --region kiln43-3",
    "--set database.include.list=kiln43"
  })
  void optionsAndFiltersChooseTheRegions(String options) {
    assertThat(resync(options).status()).isZero();
    assertThat(take()).map(ResyncRequest::region).containsExactly(TABLE_REGION);
  }

  @ParameterizedTest
  @CsvSource({
    "ms, -5, +7, -5, 7",
    "ms, 3, 3, 3, 3",
    "ms, 1970-01-01T01:00:01+01:00, 1970-01-01T00:01Z, 1000, 60000",
    "ms, 1969-12-31T23:59:59.9985Z, 1970-01-01T00:00:00.0019Z, -1, 1",
    "us, 1970-01-01T00:00:01Z, 2025-01-31T08:00:00.000001Z, 1000000, 1738310400000001",
    "ns, 1970-01-01T00:00:01Z, 2025-01-31T08:00:00.000000001Z, 1000000000, 1738310400000000001"
  })
  void timesAreInTheClustersUnit(String unit, String from, String to, long first, long last)
      throws IOException {
    Files.delete(configNode());

    Run run =
        resync(
            "--region kiln43-3 --clear --set timestamp.precision=%s --from %s --to %s"
                .formatted(unit, from, to));

    assertThat(take())
        .singleElement()
        .returns(new TimeRange(first, last), ResyncRequest::range)
        .returns(true, ResyncRequest::clear);
    assertThat(run.out()).contains("from " + first + " (19", "after a clear of that whole range");
  }

  @Test
  void aDeviceFilterLimitsTheClearOfATreeAlone() {
    String options = "--clear --set device.exclude.list=none";

    assertThat(resync(options).out()).contains("no longer has").doesNotContain("whole range");
    assertThat(resync(options + " --region " + TABLE_REGION).out()).contains("that whole range");
  }

  @Test
  void anUnknownUnitAllowsOnlyNumbers() throws IOException {
    Files.delete(configNode());

    resync("--to 2025-01-31T08:00:00Z").assertRefused("unit is unknown", "timestamp.precision");

    assertThat(resync("--to 9").out()).contains("times through 9,");
    assertThat(take()).map(ResyncRequest::range).containsOnly(new TimeRange(Long.MIN_VALUE, 9));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --set name=plnat                     | Connector "plnat" has no slot     | the name and slot.dir
          --set slot.mode=off                  | slot.mode=off                     | Set slot.mode=link
          --set skipped.operations=insert      | No resync is possible             | leaves out inserts
          --set replicated.inserts=skip        | No resync is possible             | replicated.inserts is skip
          --clear --set record.format=flat     | since record.format=flat          | Leave --clear out
          --clear --set record.key=device      | No clear can be sent              | Leave --clear out
          --clear --set skipped.operations=d   | No clear can be sent              | leaves out deletes
          --database kiln                      | has no database "kiln"            | It has "kiln43", "root.
          --database=                          | has no database ""                | It has "kiln43", "root.
          --region kiln43                      | has no region "kiln43"            | It has "kiln43-3", "root.
          --database kiln43 --region kiln43-4  | "kiln43" has no region "kiln43-4" | It has "kiln43-3"
          --region kiln43-3 --set database.exclude.list=kiln43 | leave out "kiln43" | It publishes "root.
          --set database.include.list=other    | leave out "kiln43", "root.        | publishes no database
          --from 2 --to 1                      | --from 2 (1970-01-01T00:00:00.002Z) | is after --to 1
          --from 2025-01-31T08:00:00           | --from cannot be                  | with its offset
          --to 2025-01-31                      | --to cannot be "2025-01-31"       | with its offset
          --to 1.5                             | --to cannot be "1.5"              | a whole number
          --to 9223372036854775808             | --to cannot be                    | 64 bits
          --set timestamp.precision=ns         | the ConfigNode says ms            | Leave the setting out
          """)
  void aRefusalNamesItsCauseAndWritesNothing(String options, String problem, String remedy)
      throws IOException {
    List<String> before = Run.tree(home);

    resync(options).assertRefused(problem, remedy);

    assertThat(Run.tree(home)).isEqualTo(before);
  }

  @Test
  void anotherConnectorsSlotIsRefused() {
    resync("--set name=other --set slot.dir=" + root).assertRefused("belongs to connector \"plant");
    assertThat(take()).isEmpty();
  }

  @Test
  void settingsThatAllowNoClearAreNamed() {
    assertThat(resync("--set record.key=device").out())
        .contains("with no deletes, since record.key=device");
  }

  @Test
  void aWorkerThatTakesTheRequestIsReported() {
    slot.claims().take("connector");
    CompletableFuture<Run> command =
        CompletableFuture.supplyAsync(
            () -> resync("--region kiln43-3 --set poll.interval.ms=8000"));

    await().until(() -> !take().isEmpty());

    assertThat(command.join().out()).contains("A worker has taken every request");
    assertThat(command.join().err()).isEmpty();
  }

  @Test
  void theClaimOfAKilledWorkerIsNotTakenForAWorker() {
    slot.claims().take("connector");

    Run run = resync("--region kiln43-3 --set poll.interval.ms=10");

    assertThat(run.err()).startsWith("WARN No worker has taken 1 of 1").contains("They wait");
    assertThat(run.status()).isZero();
    assertThat(take()).hasSize(1);
  }

  @Test
  void rootLeavesOnlyFilesOfTheSlotsOwner() throws IOException {
    assumeTrue(Owners.currentUser().equals(Owners.ROOT), "needs to change owners");
    for (Path path : inSlot()) {
      Files.setAttribute(path, "unix:uid", 4321);
    }

    assertThat(resync("").status()).isZero();

    assertThat(inSlot())
        .anyMatch(path -> path.toString().endsWith(".request"))
        .allSatisfy(path -> assertThat(Files.getAttribute(path, "unix:uid")).isEqualTo(4321));
  }

  @Test
  void requestsAndResyncStateDisturbNeitherAKeeperNorInspect() throws Exception {
    SlotKeeper.start(slot, Platform.SYSTEM, Keeper.Kind.PIN).close();
    Run before = Run.of("inspect", root);
    resync("--region kiln43-3");
    Path state = Files.createDirectories(root.resolve("resync/" + TABLE_REGION));
    Files.writeString(state.resolve("state.json"), "{}");

    try (LogLines log = new LogLines("io.iotdbwal")) {
      SlotSettings settings = new SlotSettings("plant", List.of(), 1, 0, 1);
      SlotKeeper.start(
              Slot.open(Disk.LOCAL, slot.node(), settings), Platform.SYSTEM, Keeper.Kind.PIN)
          .close();
      assertThat(log.lines()).noneMatch(line -> line.startsWith("WARN"));
    }

    assertThat(before.out()).contains(TABLE_REGION + "/0");
    assertThat(Run.of("inspect", root)).isEqualTo(before);
    assertThat(state.resolve("state.json")).exists();
    assertThat(take()).hasSize(1);
  }

  private List<Path> inSlot() throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.toList();
    }
  }

  private Path configNode() {
    return home.resolve("confignode/system/confignode-system.properties");
  }

  private Run resync(String options) {
    List<String> args = new ArrayList<>(List.of("resync", "--set=iotdb.datanode.dir=" + node));
    if (!options.contains("name=")) {
      args.add("--set=name=plant");
    }
    Stream.of(options.split(" ")).filter(word -> !word.isEmpty()).forEach(args::add);
    return Run.of(args.toArray());
  }

  private List<ResyncRequest> take() {
    List<ResyncRequest> taken = new ArrayList<>();
    new ResyncRequests(Disk.LOCAL, root).offer(taken::add);
    return taken;
  }
}
