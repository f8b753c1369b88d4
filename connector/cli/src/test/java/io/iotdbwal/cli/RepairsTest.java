package io.iotdbwal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.client.apply.Origin;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.io.Disk;
import io.iotdbwal.resync.ResyncRequest;
import io.iotdbwal.resync.ResyncRequests;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.verify.Report;
import io.iotdbwal.verify.Report.Owner;
import io.iotdbwal.verify.Report.Repair;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where {@code verify --repair} sends its requests if regions have owners. */
class RepairsTest {
  private static final String DATABASE = "kiln43";
  private static final String REGION = "kiln43-3";
  private static final int OTHER_NODE = 77;
  private static final TimeRange RANGE = new TimeRange(-5, 7);

  private Path node;
  private ConnectorConfig config;
  private LocalNode local;
  private Path slot;

  @BeforeEach
  void install(@TempDir Path home) throws IOException {
    node = Corpus.copy("iotdb-2.0.10/fragments", home);
    config = Settings.parse(Map.of("name", "plant", "iotdb.datanode.dir", node.toString()));
    slot = Slot.open(Disk.LOCAL, config.dataNode(Disk.LOCAL), config.slot()).roots().get(0);
    local = LocalNode.read(config);
  }

  @Test
  void theOwnerIsAskedForWhatAnOldOwnerSent() throws Exception {
    Repairs repairs = repair(origin(OTHER_NODE), new Owner(DATABASE, REGION, local.node().id()));

    assertThat(requestsInSlot())
        .singleElement()
        .returns(REGION, ResyncRequest::region)
        .returns(RANGE, ResyncRequest::range);
    assertThat(repairs.warnings()).singleElement().asString().startsWith("No worker");
  }

  @Test
  void aReplicaWritesNothingAndPrintsACommandThatWorks() throws Exception {
    Repairs repairs = repair(origin(local.node().id()), new Owner(DATABASE, REGION, OTHER_NODE));

    assertThat(requestsInSlot()).isEmpty();
    String options = "--region 'kiln43-3' --from -5 --to 7 --clear";
    assertThat(repairs.warnings())
        .containsExactly(
            "DataNode 77 owns region \"kiln43-3\". Run there: bin/iotdb-wal resync --config FILE "
                + options);

    List<String> command =
        new ArrayList<>(List.of("resync", "--set=name=plant", "--set=iotdb.datanode.dir=" + node));
    command.addAll(List.of(options.replace("'", "").split(" ")));
    assertThat(Run.of(command.toArray()).status()).isZero();
    assertThat(requestsInSlot()).map(ResyncRequest::range).containsExactly(RANGE);
  }

  @Test
  void aMissingRowConcernsEachOwnerOfItsDatabase() throws Exception {
    Repairs repairs =
        repair(
            null,
            new Owner(DATABASE, REGION, local.node().id()),
            new Owner(DATABASE, "kiln43-8", OTHER_NODE),
            new Owner(DATABASE, "kiln43-9", null),
            new Owner("other", "other-10", OTHER_NODE));

    assertThat(requestsInSlot()).map(ResyncRequest::region).containsExactly(REGION);
    assertThat(repairs.warnings())
        .satisfiesExactly(
            first -> assertThat(first).startsWith("DataNode 77 owns region \"kiln43-8\""),
            second -> assertThat(second).startsWith("Region \"kiln43-9\" has no owner"),
            third -> assertThat(third).startsWith("No worker"));
  }

  @Test
  void aRegionThatTheCatalogLacksIsGone() throws Exception {
    Repairs repairs = repair(origin(local.node().id()));

    assertThat(requestsInSlot()).isEmpty();
    assertThat(repairs.warnings()).singleElement().asString().contains("\"kiln43-3\" is gone");
  }

  private Origin origin(int sender) {
    return new Origin(local.node().cluster(), sender, REGION);
  }

  private Repairs repair(Origin origin, Owner... owners) throws Exception {
    List<Repair> needed = List.of(new Repair(DATABASE, origin, List.of(RANGE)));
    Report report =
        new Report(List.of(), List.of(), needed, List.of(owners), List.of(), List.of(), 0, 0, 2);
    return Repairs.requestOfOwners(
        report, local, Requests.open(config, local.node(), config.slot()), true);
  }

  private List<ResyncRequest> requestsInSlot() {
    List<ResyncRequest> taken = new ArrayList<>();
    new ResyncRequests(Disk.LOCAL, slot).offer(taken::add);
    return taken;
  }
}
