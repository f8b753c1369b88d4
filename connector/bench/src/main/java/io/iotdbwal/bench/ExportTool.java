package io.iotdbwal.bench;

import io.iotdbwal.testing.servers.Checkout;
import io.iotdbwal.testing.servers.IotdbNode;
import io.iotdbwal.testing.servers.JavaProcess;
import io.iotdbwal.testing.servers.SandboxException;
import io.iotdbwal.testing.servers.SandboxFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** IoTDB's {@code ExportData}, which queries a database and writes it to one CSV file. */
final class ExportTool {
  static final String LABEL = "IoTDB's ExportData to a CSV file";

  private ExportTool() {}

  /** The rate runs from the file's first bytes to its last, so the JVM's start is left out. */
  static Delivery.Checked run(Rig rig, RecordedBacklog backlog) {
    Workload workload = backlog.workload();
    IotdbNode node = rig.iotdb().node(0);
    JavaProcess tool = rig.sandbox.process("export");
    Path folder = tool.dir().resolve("csv");
    Path file = folder.resolve("dump0_0.csv");
    tool.start(
        List.of("-Xmx1g"),
        SandboxFiles.read(Checkout.thirdParty("iotdb-tools", "classpath.txt")).trim(),
        "org.apache.iotdb.tool.data.ExportData",
        "-ft",
        "csv",
        "-h",
        node.host(),
        "-p",
        String.valueOf(node.rpcPort()),
        "-u",
        "root",
        "-pw",
        rig.iotdb().password(),
        "-t",
        folder.toString(),
        "-tf",
        "timestamp",
        "-dt",
        "false",
        "-lpf",
        String.valueOf(workload.rows() + 1),
        "-q",
        "SELECT * FROM " + workload.database() + ".* ALIGN BY DEVICE");
    tool.await("to write its first rows", () -> file.toFile().length() > 0);
    long start = System.currentTimeMillis();
    long bytesAtStart = file.toFile().length();
    if (tool.awaitExit() != 0) {
      throw new SandboxException("ExportData failed: " + tool.log());
    }
    double share = 1 - (double) bytesAtStart / file.toFile().length();
    double rate = share * workload.rows() * 1000 / (file.toFile().lastModified() - start);
    read(file).require(backlog.expected(), LABEL);
    SandboxFiles.deleteTree(folder);
    rig.report.progress("%s: %,d rows at %,.0f a second", LABEL, workload.rows(), rate);
    return new Delivery.Checked(rate, 0);
  }

  /** Each line has a time, a device and then the values. */
  private static Tally read(Path file) {
    Tally tally = new Tally();
    try (BufferedReader in = Files.newBufferedReader(file)) {
      String[] names = in.readLine().split(",", -1);
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        String[] cells = line.split(",", -1);
        long key = tally.row(cells[1], Long.parseLong(cells[0]));
        for (int i = 2; i < cells.length; i++) {
          tally.add(Tally.cell(key, names[i].hashCode(), Double.parseDouble(cells[i])));
        }
      }
    } catch (IOException e) {
      throw new SandboxException("Cannot read " + file, e);
    }
    return tally;
  }
}
