package io.iotdbwal.catalog;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One complete reading of IoTDB's catalog, by a user who may see all of it. So what it lacks did
 * not exist at some moment between the two times.
 *
 * @param startedAt the wall clock before the first query, in milliseconds
 * @param finishedAt the wall clock after the last
 * @param databases those of both models
 * @param treeRegions the data regions of all tree databases, or null if the user may not ask
 * @param tableRegions likewise of table databases, which some releases show to more users
 * @param dataNodes all of the cluster, or null if the user may not ask
 */
public record Catalog(
    long startedAt,
    long finishedAt,
    List<Database> databases,
    List<Table> tables,
    List<TreeTtl> treeTtls,
    @Nullable List<ReplicaSet> treeRegions,
    @Nullable List<ReplicaSet> tableRegions,
    @Nullable List<ClusterNode> dataNodes) {
  /** A reading by a user who may not ask for regions or nodes. */
  public Catalog(
      long startedAt,
      long finishedAt,
      List<Database> databases,
      List<Table> tables,
      List<TreeTtl> treeTtls) {
    this(startedAt, finishedAt, databases, tables, treeTtls, null, null, null);
  }

  /** The data regions of one model, or null if the user may not ask. */
  public @Nullable List<ReplicaSet> regions(boolean tableModel) {
    return tableModel ? tableRegions : treeRegions;
  }

  /** The data regions of both models, as far as the user may ask. */
  public List<ReplicaSet> visibleRegions() {
    return Stream.of(true, false)
        .flatMap(tableModel -> Stream.ofNullable(regions(tableModel)))
        .flatMap(List::stream)
        .toList();
  }

  public @Nullable Database database(String name) {
    return databases.stream().filter(each -> each.name().equals(name)).findAny().orElse(null);
  }

  public @Nullable Table table(String database, String name) {
    return tables.stream()
        .filter(each -> each.database().equals(database) && each.name().equals(name))
        .findAny()
        .orElse(null);
  }
}
