package io.iotdbwal.cli;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.io.Disk;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.slot.Ownership;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.slot.SlotSettings;
import io.iotdbwal.testing.Corpus;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** DataNode 1 with two regions, and a connector under {@code owner}, while IoTDB is down. */
final class OwnedNode implements AutoCloseable {
  static final String TREE = "root.mast24.press25-1";
  static final String TABLE = "kiln43-3";

  final DataNode node;
  final Slot slot;

  /** Holds a port on which nothing listens. */
  private final Socket port = new Socket();

  private final Path settings;

  OwnedNode(Path home) throws IOException {
    port.bind(new InetSocketAddress("127.0.0.1", 0));
    Path dir = Corpus.copy("iotdb-2.0.10/fragments", home.resolve("data"));
    Files.createDirectories(dir.resolve("data/sequence"));
    node = DataNode.open(Disk.LOCAL, dir, List.of());
    slot = Slot.open(Disk.LOCAL, node, new SlotSettings("plant", List.of(), 1, 0, 1));
    settings =
        Files.writeString(
            home.resolve("connector.properties"),
            """
            name=plant
            topic.prefix=plant
            replicated.inserts=owner
            snapshot.mode=when_needed
            slot.min.free.percent=0
            iotdb.datanode.dir=%s
            iotdb.node.urls=%s
            iotdb.user=reader
            iotdb.password=Secret_1
            """
                .formatted(dir, closedAddress()));
  }

  String closedAddress() {
    return "127.0.0.1:" + port.getLocalPort();
  }

  /** Regions other than 1 and 3 have no replica here. */
  void store(int id, int owner, Integer... replicas) throws IOException {
    Region region = Region.parse(Map.of(1, TREE, 3, TABLE).getOrDefault(id, "root.far-" + id));
    slot.owners()
        .write(region, new Ownership(owner, Set.of(replicas), 0, 0, false, 0, null, Set.of()));
  }

  ConnectorConfig config(String... keysAndValues) throws IOException {
    var read = ConfigFile.read(settings).settings();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      read.put(keysAndValues[i], keysAndValues[i + 1]);
    }
    return Settings.parse(read);
  }

  Run run(String command, String... options) {
    return Run.of(
        Stream.concat(Stream.of(command, "--config=" + settings), Stream.of(options)).toArray());
  }

  @Override
  public void close() throws IOException {
    port.close();
  }
}
