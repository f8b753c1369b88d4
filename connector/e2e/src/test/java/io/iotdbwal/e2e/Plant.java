package io.iotdbwal.e2e;

import io.iotdbwal.e2e.Replica.Cell;
import io.iotdbwal.e2e.Rows.Device;
import io.iotdbwal.e2e.Rows.Kind;
import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.IotdbNode;
import io.iotdbwal.testing.servers.SandboxFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A tree database and a table database of two regions each, and a record of what was done to them.
 * Any thread may use it.
 */
final class Plant implements AutoCloseable {
  static final int REGIONS = 4;

  /** The time between two rows of a device. */
  static final long STEP = 1000;

  private static final long PARTITION = Duration.ofDays(7).toMillis();

  final IotdbNode node;
  final String treeDatabase;
  final String tableDatabase;
  final List<Device> devices = new ArrayList<>();

  private final Map<Cell, String> written = new HashMap<>();
  private IotdbClient tree;
  private IotdbClient table;
  private int loads;

  Plant(IotdbNode node, String name) {
    this.node = node;
    treeDatabase = "root." + name;
    tableDatabase = name;
    tree = node.tree();
    table = node.table(null);
    tree.execute("CREATE DATABASE " + treeDatabase + " WITH DATA_REGION_GROUP_NUM=2");
    table.execute("CREATE DATABASE " + name + " WITH (data_region_group_num=2)");
    table.execute("USE " + name);
    table.execute(
        "CREATE TABLE pump(line STRING TAG, unit STRING TAG, n INT64 FIELD, note TEXT FIELD)");
    for (int i = 0; i < 2; i++) {
      devices.add(new Device(Kind.PLAIN, List.of(treeDatabase + ".plain" + i)));
      devices.add(new Device(Kind.ALIGNED, List.of(treeDatabase + ".aligned" + i)));
      devices.add(new Device(Kind.TABLE, List.of("a", "u" + i)));
      devices.add(new Device(Kind.TABLE, List.of("b", "u" + i)));
    }
  }

  static long time(int partition, int step) {
    return partition * PARTITION + step * STEP;
  }

  List<Device> devices(boolean inTable) {
    return devices.stream().filter(device -> device.inTable() == inTable).toList();
  }

  synchronized void insertTablet(Rows rows) {
    if (rows.device().kind() == Kind.PLAIN) {
      tree.insertUnaligned(rows.tablet());
    } else {
      client(rows.device()).insert(rows.tablet());
    }
    written.putAll(rows.cells());
  }

  synchronized void insertBySql(Rows rows) {
    client(rows.device()).execute(rows.sql());
    written.putAll(rows.cells());
  }

  /** Loads one TsFile with these rows. */
  synchronized void load(List<Rows> content) {
    Path file = node.process().dir().resolve(tableDatabase + "-" + ++loads + ".tsfile");
    TsFiles.write(file, content);
    client(content.get(0).device()).execute("LOAD '" + file + "'");
    content.forEach(rows -> written.putAll(rows.cells()));
  }

  synchronized void delete(Device device, long from, long to) {
    String target =
        device.inTable()
            ? "pump WHERE line = '%s' AND unit = '%s' AND".formatted(device.id().toArray())
            : device.path() + ".* WHERE";
    delete(target, List.of(device), List.of("n", "note"), from, to);
  }

  /** Deletes from every device of one model. */
  synchronized void deleteAll(boolean inTable, long from, long to) {
    String target = inTable ? "pump WHERE" : treeDatabase + ".** WHERE";
    delete(target, devices(inTable), List.of("n", "note"), from, to);
  }

  /** Deletes from one series of the tree model. */
  synchronized void deleteNotes(Device device, long from, long to) {
    delete(device.path() + ".note WHERE", List.of(device), List.of("note"), from, to);
  }

  /** Sets a TTL under which the partitions before this one have expired. */
  synchronized void expireBefore(int partition) {
    long ttl = System.currentTimeMillis() - time(partition, 0) + PARTITION / 2;
    tree.execute("SET TTL TO " + treeDatabase + ".** " + ttl);
    table.execute("ALTER TABLE pump SET PROPERTIES ttl=" + ttl);
    written.keySet().removeIf(cell -> cell.time() < time(partition, 0));
  }

  synchronized void flush() {
    tree.execute("FLUSH");
  }

  /** Makes IoTDB delete its WAL, while nobody writes. */
  void flushAwayWal() {
    for (String database : List.of(treeDatabase, tableDatabase)) {
      // In ASYNC mode the log is written, and its first file closed, only after a pause.
      Scenario.await("a later WAL file in each region")
          .until(
              () ->
                  node.walFolders(database).stream()
                      .map(SandboxFiles::list)
                      .allMatch(files -> files.stream().anyMatch(Plant::isLaterWalFile)));
      node.flushAwayWal(database);
    }
  }

  synchronized Map<Cell, String> select() {
    Map<Cell, String> cells = Select.tree(tree, treeDatabase);
    cells.putAll(Select.pumps(table));
    return cells;
  }

  /** Both databases' TsFiles of some partitions, in the default data folder. */
  List<Path> files(int... partitions) {
    List<Path> files = new ArrayList<>();
    for (int partition : partitions) {
      for (String database : List.of(treeDatabase, tableDatabase)) {
        files.addAll(IotdbNode.tsFiles(node.dataDir().resolve("data"), database, partition));
      }
    }
    return files;
  }

  /** What IoTDB would hold if the last change of each cell won, and a crash lost nothing. */
  synchronized Map<Cell, String> written() {
    return Map.copyOf(written);
  }

  /** Starts the node, which was stopped or killed. */
  synchronized void restart() {
    connectTo(node.start().awaitReady());
  }

  /** Sends all further statements by way of this node of the cluster. */
  synchronized void connectTo(IotdbNode other) {
    close();
    tree = other.tree();
    table = other.table(tableDatabase);
  }

  @Override
  public synchronized void close() {
    tree.close();
    table.close();
  }

  private void delete(String target, List<Device> hit, List<String> columns, long from, long to) {
    client(hit.get(0))
        .execute("DELETE FROM %s time >= %s AND time <= %s".formatted(target, from, to));
    for (Device device : hit) {
      for (long time = from; time <= to; time += STEP) {
        for (String column : columns) {
          written.remove(new Cell(device.id(), time, column));
        }
      }
    }
  }

  private static boolean isLaterWalFile(Path file) {
    return file.toString().endsWith(".wal") && LinkProbe.version(file) > 0;
  }

  private IotdbClient client(Device device) {
    return device.inTable() ? table : tree;
  }
}
