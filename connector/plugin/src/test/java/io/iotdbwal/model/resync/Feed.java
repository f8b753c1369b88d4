package io.iotdbwal.model.resync;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.CatalogFeed;
import io.iotdbwal.catalog.ClusterNode;
import io.iotdbwal.catalog.ReplicaSet;
import io.iotdbwal.catalog.Table;
import io.iotdbwal.catalog.TreeTtl;
import io.iotdbwal.change.Column;
import io.iotdbwal.change.DataType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The catalog of a simulated {@link Database}. It is read when the task or the test asks. */
final class Feed implements CatalogFeed {
  boolean reachable = true;
  boolean hasDatabase = true;

  /** Null if the user may not ask. */
  Set<Integer> regions;

  /** The status of each replica of those regions, by its node. */
  Map<Integer, String> replicas = Map.of(1, "Running");

  List<ClusterNode> dataNodes;

  int requests;

  private final Database db;
  private final Map<String, Table> tables = new TreeMap<>();
  private final Map<String, TreeTtl> rules = new TreeMap<>();
  private boolean requested;
  private Catalog latest;

  /** The rig's task has this from its next start. */
  Feed(ResyncRig rig) {
    db = rig.db;
    rig.task.catalog(this);
    rule("root.**", null);
    table("t0", null, Formats.TAG).table("t1", null, Formats.TAG);
  }

  Feed rule(String path, Long ttlMillis) {
    rules.put(path, new TreeTtl(path, ttlMillis));
    return this;
  }

  Feed table(String name, Long ttlMillis, String... tags) {
    List<Column> columns =
        Stream.of(tags).map(tag -> new Column(tag, DataType.STRING, Column.Category.TAG)).toList();
    tables.put(name, new Table(db.name, name, columns, ttlMillis));
    return this;
  }

  void dropTable(String name) {
    tables.remove(name);
  }

  /** As a task's start does. */
  void forget() {
    latest = null;
  }

  /** As a routine poll does. */
  void read() {
    long now = db.files.time().wallMillis();
    latest =
        new Catalog(
            now,
            now,
            hasDatabase
                ? List.of(new io.iotdbwal.catalog.Database(db.name, db.table, null))
                : List.of(),
            hasDatabase && db.table ? List.copyOf(tables.values()) : List.of(),
            List.copyOf(rules.values()),
            db.table ? List.of() : replicaSets(),
            db.table ? replicaSets() : List.of(),
            dataNodes);
  }

  private List<ReplicaSet> replicaSets() {
    return regions == null
        ? null
        : regions.stream().map(id -> new ReplicaSet(id, db.name, replicas)).toList();
  }

  @Override
  public Catalog latest() {
    if (requested && reachable) {
      read();
    }
    requested = false;
    return latest;
  }

  @Override
  public void requestReading() {
    requests++;
    requested = true;
  }
}
