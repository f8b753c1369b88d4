package io.iotdbwal.connection;

import static io.iotdbwal.connection.ConnectionException.Kind.REFUSED;
import static io.iotdbwal.connection.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.Database;
import io.iotdbwal.catalog.ReplicaSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class RegionPrivilegeTest {
  @Test
  void onlyAPublishedDatabaseOfAHiddenModelIsRefused() {
    Catalog treeHidden = catalog(null, List.of());
    assertFails(
        () -> RegionPrivilege.require(treeHidden, name -> true, "reader"),
        REFUSED,
        "reader may not run SHOW REGIONS for root.a",
        "MAINTAIN",
        "iotdb.user=root");
    assertThatNoException()
        .isThrownBy(() -> RegionPrivilege.require(treeHidden, "plant"::equals, "reader"));

    assertFails(
        () -> RegionPrivilege.require(catalog(List.of(), null), name -> true, "reader"),
        REFUSED,
        "SHOW REGIONS for plant",
        "MAINTAIN");
  }

  private static Catalog catalog(List<ReplicaSet> tree, List<ReplicaSet> table) {
    List<Database> both =
        List.of(new Database("root.a", false, null), new Database("plant", true, null));
    return new Catalog(0, 0, both, List.of(), List.of(), tree, table, null);
  }
}
