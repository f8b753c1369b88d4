package io.iotdbwal.bench;

import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.IotdbNode;
import io.iotdbwal.testing.servers.SandboxException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iotdb.rpc.IoTDBConnectionException;
import org.apache.iotdb.rpc.StatementExecutionException;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.write.record.Tablet;
import org.apache.tsfile.write.record.Tablet.ColumnCategory;
import org.apache.tsfile.write.schema.IMeasurementSchema;
import org.apache.tsfile.write.schema.MeasurementSchema;

/** One client that writes a workload to IoTDB. */
final class Loader implements AutoCloseable {
  /** Divides the number of devices, so that each device's rows arrive in order of time. */
  private static final int CLIENTS = 4;

  private final Workload workload;
  private final List<String> names;
  private final List<TSDataType> types;
  private final IotdbClient client;

  Loader(IotdbNode node, Workload workload) {
    this.workload = workload;
    names = workload.columnNames();
    types = Collections.nCopies(names.size(), TSDataType.DOUBLE);
    client = workload.table() ? node.table(workload.database()) : node.tree();
  }

  static void createDatabase(IotdbNode node, Workload workload) {
    try (IotdbClient client = workload.table() ? node.table(null) : node.tree()) {
      client.execute("CREATE DATABASE " + workload.database());
      if (workload.table()) {
        String fields =
            workload.columnNames().stream()
                .map(name -> name + " DOUBLE FIELD")
                .collect(Collectors.joining(", "));
        client.execute(
            "CREATE TABLE %s.%s (%s STRING TAG, %s)"
                .formatted(workload.database(), Workload.TABLE, Workload.TAG, fields));
      }
    }
  }

  /** Writes all of a workload into a new database. */
  static void load(IotdbNode node, Workload workload) {
    createDatabase(node, workload);
    load(node, workload, 0, workload.inserts());
  }

  /** Writes some of a workload's inserts, from several clients. */
  static void load(IotdbNode node, Workload workload, int from, int to) {
    // A database's first insert makes its region.
    write(node, workload, from, from + 1, 1);
    try {
      IntStream.rangeClosed(from + 1, from + CLIENTS)
          .mapToObj(
              first ->
                  CompletableFuture.runAsync(
                      () -> write(node, workload, first, to, CLIENTS),
                      job -> new Thread(job).start()))
          .toList()
          .forEach(CompletableFuture::join);
    } catch (CompletionException e) {
      throw new SandboxException("Cannot load " + workload.database(), e);
    }
  }

  private static void write(IotdbNode node, Workload workload, int first, int to, int step) {
    try (Loader loader = new Loader(node, workload)) {
      for (int insert = first; insert < to; insert += step) {
        loader.insert(insert);
      }
    }
  }

  /** Returns once IoTDB has acknowledged the insert. */
  void insert(int insert) {
    if (workload.rowsPerInsert() == 1) {
      insertRow(workload.device(insert), workload.time(insert, 0));
    } else {
      client.insert(tablet(insert));
    }
  }

  @Override
  public void close() {
    client.close();
  }

  private void insertRow(int device, long time) {
    List<Object> values = new ArrayList<>();
    for (int column = 0; column < names.size(); column++) {
      values.add(workload.value(device, time, column));
    }
    try {
      client.session().insertAlignedRecord(workload.deviceName(device), time, names, types, values);
    } catch (IoTDBConnectionException | StatementExecutionException e) {
      throw new SandboxException("IoTDB did not acknowledge a row", e);
    }
  }

  private Tablet tablet(int insert) {
    int device = workload.device(insert);
    Tablet tablet = workload.table() ? tableTablet() : treeTablet(device);
    int tags = workload.table() ? 1 : 0;
    for (int row = 0; row < workload.rowsPerInsert(); row++) {
      long time = workload.time(insert, row);
      tablet.addTimestamp(row, time);
      if (workload.table()) {
        tablet.addValue(row, 0, workload.deviceName(device));
      }
      for (int column = 0; column < names.size(); column++) {
        tablet.addValue(row, tags + column, workload.value(device, time, column));
      }
    }
    return tablet;
  }

  private Tablet treeTablet(int device) {
    List<IMeasurementSchema> schemas = new ArrayList<>();
    names.forEach(name -> schemas.add(new MeasurementSchema(name, TSDataType.DOUBLE)));
    return new Tablet(workload.deviceName(device), schemas, workload.rowsPerInsert());
  }

  private Tablet tableTablet() {
    return new Tablet(
        Workload.TABLE,
        prepend(Workload.TAG, names),
        prepend(TSDataType.STRING, types),
        prepend(ColumnCategory.TAG, Collections.nCopies(names.size(), ColumnCategory.FIELD)),
        workload.rowsPerInsert());
  }

  private static <T> List<T> prepend(T first, List<T> rest) {
    List<T> all = new ArrayList<>(rest);
    all.add(0, first);
    return all;
  }
}
