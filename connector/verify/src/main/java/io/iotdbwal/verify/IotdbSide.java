package io.iotdbwal.verify;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.Table;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.client.apply.Device;
import io.iotdbwal.connection.Connection;
import io.iotdbwal.connection.ConnectionException;
import io.iotdbwal.io.Text;
import io.iotdbwal.verify.Selection.Selected;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Scans IoTDB into the evidence. What fails is noted in the scan, and is never taken for empty. */
final class IotdbSide {
  private static final int PAGE_CELLS = 500_000;

  private final Connection connection;
  private final Evidence evidence;
  private final Check check;
  private final Progress progress;
  private long rowsOfScan;

  IotdbSide(Connection connection, Evidence evidence, Progress progress) {
    this.connection = connection;
    this.evidence = evidence;
    this.progress = progress;
    check = evidence.check;
  }

  /** The checked tree databases and tables that IoTDB has. */
  static List<Scope> scopes(Catalog catalog, Check check) {
    List<Scope> scopes = new ArrayList<>();
    catalog.databases().stream()
        .filter(database -> !database.tableModel())
        .forEach(database -> scopes.add(new Scope(database.name(), null)));
    catalog.tables().forEach(table -> scopes.add(new Scope(table.database(), table.name())));
    scopes.removeIf(scope -> !check.includes(scope));
    return scopes;
  }

  /** {@code alone} are rows to ask for one by one, besides. */
  void scan(Scan scan, Predicate<String> databases, List<Findings.Row> alone) {
    rowsOfScan = 0;
    Map<Device, List<Findings.Row>> byDevice =
        alone.stream().collect(Collectors.groupingBy(Findings.Row::device));
    try {
      Catalog catalog = connection.catalog();
      noteStaleReplicas(scan, catalog);
      for (Scope scope : scopes(catalog, check)) {
        if (databases.test(scope.database())) {
          scanScope(scan, catalog, scope, byDevice);
        }
      }
      if (scan.lostConnection == null) {
        // This fails if a privilege was revoked meanwhile, which makes answers empty.
        connection.catalog();
      }
      scan.catalog = catalog;
    } catch (ConnectionException e) {
      scan.lostConnection = e.getMessage();
    }
    if (scan.number == 1) {
      evidence.selectedRows = rowsOfScan;
    }
  }

  private void scanScope(
      Scan scan, Catalog catalog, Scope scope, Map<Device, List<Findings.Row>> alone) {
    if (scan.lostConnection != null) {
      scan.failures.put(scope, scan.lostConnection);
      return;
    }
    try {
      Table table = scope.table() == null ? null : catalog.table(scope.database(), scope.table());
      List<Selection> selections =
          table == null
              ? TreeSelection.all(connection, scope.database(), check.publishing().devices(), scan)
              : TableSelection.all(connection, table);
      selections.forEach(selection -> read(scan, scope, selection, alone));
    } catch (ConnectionException e) {
      scan.failures.put(scope, e.getMessage());
      if (e.kind() != ConnectionException.Kind.QUERY_FAILED) {
        scan.lostConnection = e.getMessage();
      }
    }
  }

  private void read(
      Scan scan, Scope scope, Selection selection, Map<Device, List<Findings.Row>> alone) {
    new Pager(selection, check.range(), evidence.timeUnit, PAGE_CELLS, row -> add(scan, scope, row))
        .readAll();
    if (check.range().to() < Long.MAX_VALUE) {
      selection.newest(check.range().to(), scan.newest);
    }
    for (Device device : selection.devices()) {
      alone.getOrDefault(device, List.of()).forEach(row -> askAlone(scan, selection, row));
    }
  }

  private void add(Scan scan, Scope scope, Selected row) {
    store(new Reading(scan.number, false), row);
    if (++rowsOfScan % Progress.STEP == 0) {
      progress.show(
          "Scan %d of IoTDB: %,d rows, now in %s"
              .formatted(scan.number, rowsOfScan, Text.quote(scope)));
    }
  }

  private void askAlone(Scan scan, Selection selection, Findings.Row row) {
    progress.show("Scan %d of IoTDB: confirming rows that differ".formatted(scan.number));
    Reading reading = new Reading(scan.number, true);
    TimeRange time = new TimeRange(row.time(), row.time());
    selection.select(List.of(row.device()), time, 1, found -> store(reading, found));
    // An empty answer is a reading too.
    store(reading, new Selected(row.device(), row.time(), List.of(), field -> null));
  }

  private void store(Reading reading, Selected row) {
    evidence.rows.addSelected(row.device(), row.time(), reading, row.fields(), row.values());
  }

  private void noteStaleReplicas(Scan scan, Catalog catalog) {
    if (connection.server().dataReplicationFactor() == 1) {
      return;
    }
    scan.weakReads = connection.server().weakReads();
    scan.nodesDown =
        Stream.ofNullable(catalog.dataNodes())
            .flatMap(List::stream)
            .filter(node -> !node.isRunning())
            .map(
                node ->
                    "DataNode %s at %s is %s".formatted(node.id(), node.address(), node.status()))
            .toList();
  }
}
