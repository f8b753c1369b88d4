package io.iotdbwal.resync;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.Table;
import io.iotdbwal.catalog.TreeTtl;
import io.iotdbwal.catalog.TreeTtls;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ExpiryBoundsTest {
  private static final List<String> PATHS =
      List.of("root.**", "root.a", "root.a.**", "root.a.b", "root.a.b.**", "root.a.b.c", "root.z");
  private static final List<String> DEVICES =
      List.of("root.a", "root.a.b", "root.a.b.c", "root.a.b.d", "root.a.e");

  @Test
  void aDevicesBoundIsTheHighestThatAnyOfItsTtlsCanHaveReached() {
    Random random = new Random(13);
    for (int history = 0; history < 200; history++) {
      ExpiryBounds bounds = ExpiryBounds.NONE;
      TreeTtls before = TreeTtls.of(List.of());
      Map<String, Long> highest = new HashMap<>();
      for (long now = 1000; now < 1100; now += 10) {
        List<TreeTtl> rules = randomRules(random);
        bounds = bounds.after(new Catalog(now - 1, now, List.of(), List.of(), rules));
        TreeTtls after = TreeTtls.of(rules);
        for (String device : DEVICES) {
          for (TreeTtls ttls : List.of(before, after)) {
            Long ttl = ttls.millisOf(device);
            if (ttl != null) {
              highest.merge(device, now - ttl, Math::max);
            }
          }
          assertThat(bounds.ofDevice(device).at(now)).isEqualTo(highest.get(device));
          assertThat(bounds.inTree("root.a")).contains(bounds.ofDevice(device));
        }
        before = after;
      }
    }
  }

  @Test
  void aTablesBoundMovesWithTheClockUntilItsTtlIsLifted() {
    ExpiryBounds set = ExpiryBounds.NONE.after(tableAt(1000, 100L));
    ExpiryBounds lifted = set.after(tableAt(3000, null));

    assertThat(set.ofTable("db", "t").at(2000)).isEqualTo(1900);
    assertThat(set.ofTable("db", "other").at(2000)).isNull();
    assertThat(lifted.ofTable("db", "t").at(9000)).isEqualTo(2900);
  }

  @Test
  void theTreesRulesAlsoBindATableThatIsNamedLikeAPath() {
    List<Table> tables = List.of(new Table("db", "root.own", List.of(), 10L));
    List<TreeTtl> rules = List.of(new TreeTtl("root.**", 500L), new TreeTtl("root.x.tag", 100L));

    ExpiryBounds bounds = ExpiryBounds.NONE.after(new Catalog(1, 1, List.of(), tables, rules));

    assertThat(bounds.ofTable("db", "root.y").at(2000)).isEqualTo(1500);
    assertThat(bounds.ofTable("db", "root.x").at(2000)).isEqualTo(1900);
    assertThat(bounds.ofTable("db", "root.own").at(2000)).isEqualTo(1990);
    assertThat(bounds.ofTable("db", "root").at(2000)).isNull();
  }

  @Test
  void aReadingWithTheSameTtlsChangesNothingToStore() {
    ExpiryBounds set = ExpiryBounds.NONE.after(tableAt(1000, 100L));

    assertThat(set.after(tableAt(2000, 100L))).isEqualTo(set);
    assertThat(ExpiryBounds.NONE.after(tableAt(1000, null))).isEqualTo(ExpiryBounds.NONE);
  }

  private static Catalog tableAt(long now, Long ttl) {
    List<Table> tables = List.of(new Table("db", "t", List.of(), ttl));
    return new Catalog(now, now, List.of(), tables, List.of(new TreeTtl("root.**", null)));
  }

  private static List<TreeTtl> randomRules(Random random) {
    List<TreeTtl> rules = new ArrayList<>();
    for (String path : PATHS) {
      if (random.nextInt(4) == 0) {
        rules.add(new TreeTtl(path, random.nextBoolean() ? null : 25L * random.nextInt(5)));
      }
    }
    return rules;
  }
}
