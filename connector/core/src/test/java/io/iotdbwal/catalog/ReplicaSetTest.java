package io.iotdbwal.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplicaSetTest {
  /** Releases that disagree here would give a region two owners, or none, during an upgrade. */
  @ParameterizedTest
  @CsvSource({"1, 4321", "2, 1324", "3, 1342", "4, 1234", "5, 1423", "6, 2143", "8, 2413"})
  void theRankingNeverChanges(int region, String ranking) {
    Map<Integer, String> replicas = running(1, 2, 3, 4);
    StringBuilder owners = new StringBuilder();
    while (!replicas.isEmpty()) {
      Integer owner = owner(region, replicas);
      owners.append(owner);
      replicas.remove(owner);
    }
    assertThat(owners).hasToString(ranking);
  }

  @Test
  void regionsAreSpreadEvenlyEvenIfEverySecondIdIsUsed() {
    Map<Integer, Long> owned =
        IntStream.range(0, 3000)
            .mapToObj(i -> owner(2 * i + 1, running(1 + i % 3, 1 + (i + 1) % 3)))
            .collect(Collectors.groupingBy(node -> node, Collectors.counting()));
    assertThat(owned).hasSize(3);
    assertThat(owned.values()).allSatisfy(count -> assertThat(count).isBetween(900L, 1100L));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Running", "ReadOnly", "Unknown", "Removing"})
  void anOwnerKeepsItsRegionWhileItIsListed(String status) {
    assertThat(owner(1, Map.of(1, "Running", 2, status))).isEqualTo(2);
  }

  @Test
  void aReplicaThatIsStillCopiedOwnsNothing() {
    assertThat(owner(1, Map.of(1, "Running", 2, "Adding"))).isEqualTo(1);
    assertThat(owner(1, Map.of(2, "Adding"))).isNull();
  }

  @Test
  void aMigrationChangesTheOwnerAtMostOnce() {
    for (int region = 0; region < 100; region++) {
      int[] owners = {
        owner(region, running(1, 2)),
        owner(region, Map.of(1, "Running", 2, "Running", 3, "Adding")),
        owner(region, running(1, 2, 3)),
        owner(region, Map.of(1, "Removing", 2, "Running", 3, "Running")),
        owner(region, running(2, 3))
      };
      assertThat(IntStream.range(1, owners.length).filter(i -> owners[i] != owners[i - 1]))
          .hasSizeLessThan(2);
    }
  }

  private static Integer owner(int region, Map<Integer, String> replicas) {
    return new ReplicaSet(region, "root.sg", replicas).owner();
  }

  private static Map<Integer, String> running(int... nodes) {
    Map<Integer, String> replicas = new HashMap<>();
    IntStream.of(nodes).forEach(node -> replicas.put(node, "Running"));
    return replicas;
  }
}
