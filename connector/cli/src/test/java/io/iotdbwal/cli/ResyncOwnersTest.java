package io.iotdbwal.cli;

import static io.iotdbwal.cli.OwnedNode.TABLE;
import static io.iotdbwal.cli.OwnedNode.TREE;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.io.Disk;
import io.iotdbwal.node.Region;
import io.iotdbwal.resync.ResyncRequests;
import io.iotdbwal.slot.Ownership;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The {@code resync} command under {@code replicated.inserts=owner}. */
class ResyncOwnersTest {
  @AutoClose private OwnedNode node;

  @BeforeEach
  void install(@TempDir Path home) throws IOException {
    node = new OwnedNode(home);
    node.store(1, 1, 1, 2);
    node.store(3, 2, 1, 2);
    node.store(7, 3, 2, 3);
  }

  @Test
  void otherOwnersAreNamedAndGetNoRequest() {
    Run run = node.run("resync");

    assertThat(requested()).containsExactly(TREE);
    assertThat(run.err().lines())
        .contains(
            "WARN Run resync on DataNode 2 for \"kiln43-3\"",
            "WARN Run resync on DataNode 3 for \"root.far-7\"");
    assertThat(run.status()).isZero();
  }

  @Test
  void aRegionWhoseOwnerIsNotKnownGetsARequest() throws IOException {
    node.store(1, Ownership.NOBODY);
    node.slot.owners().delete(Region.parse(TABLE));

    assertThat(node.run("resync").status()).isZero();
    assertThat(requested()).containsExactlyInAnyOrder(TREE, TABLE);
  }

  @Test
  void askingForNothingIsRefused() {
    Run replica = node.run("resync", "--region=" + TABLE);
    replica.assertRefused("Nothing was requested", "on DataNode 2 for \"kiln43-3\"");
    assertThat(replica.err()).doesNotContain("DataNode 3");

    node.run("resync", "--region=root.far-7")
        .assertRefused("no region", "DataNode 3 for \"root.far-7\"");
    node.run("resync", "--database=root.far")
        .assertRefused("no database", "DataNode 3 for \"root.far-7\"");
    assertThat(requested()).isEmpty();
  }

  @Test
  void regionsThatWereNotAskedForAreNotNamed() {
    assertThat(node.run("resync", "--region=" + TREE).err()).doesNotContain("Run resync");
    assertThat(node.run("resync", "--region=typo-3").err()).doesNotContain("Run resync");
    assertThat(node.run("resync", "--database=root.mast24.press25").err())
        .doesNotContain("Run resync");
    assertThat(requested()).containsExactly(TREE, TREE);
  }

  private List<String> requested() {
    List<String> regions = new ArrayList<>();
    new ResyncRequests(Disk.LOCAL, node.slot.roots().get(0))
        .offer(request -> regions.add(request.region()));
    return regions;
  }
}
