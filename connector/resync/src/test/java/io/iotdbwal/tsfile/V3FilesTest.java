package io.iotdbwal.tsfile;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.change.DeviceId;
import io.iotdbwal.change.Insert;
import io.iotdbwal.testing.TsFileBuilder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.apache.tsfile.file.metadata.DeviceMetadataIndexEntry;
import org.apache.tsfile.file.metadata.IDeviceID;
import org.apache.tsfile.file.metadata.MetadataIndexNode;
import org.apache.tsfile.file.metadata.PlainDeviceID;
import org.apache.tsfile.file.metadata.enums.MetadataIndexNodeType;
import org.junit.jupiter.api.Test;

/** V3 orders its devices by their whole path, and V4 by their levels. */
class V3FilesTest {
  /** The library writes V4 alone, so this puts a V3 index over one series that it wrote. */
  private static byte[] v3(List<String> paths) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes("TsFile\3".getBytes(StandardCharsets.US_ASCII));
    byte[] v4 =
        new TsFileBuilder().compression("UNCOMPRESSED").row("root.sg.d", 1, Map.of("s", 7L)).seal();
    FileCursor cursor =
        new FileCursor(Region.sealed(Region.name(true, 0), v4, List.of()), false, null);
    cursor.next();
    FileDevice device = cursor.next();
    int end = (int) device.measurements().start();
    out.write(v4, out.size(), end - out.size());
    Queue<MetadataIndexNode> leaves = new ArrayDeque<>();
    MetadataIndexNode leaf = null;
    for (String path : paths.stream().sorted().toList()) {
      if (leaf == null || leaf.getChildren().size() == 2) {
        leaf = new MetadataIndexNode(MetadataIndexNodeType.LEAF_DEVICE);
        leaves.add(leaf);
      }
      leaf.addEntry(new DeviceMetadataIndexEntry(new PlainDeviceID(path), out.size()));
      out.write(v4, end, (int) device.measurements().end() - end);
      leaf.setEndOffset(out.size());
    }
    MetadataIndexNode root = new MetadataIndexNode(MetadataIndexNodeType.INTERNAL_DEVICE);
    for (MetadataIndexNode child : leaves) {
      IDeviceID first = ((DeviceMetadataIndexEntry) child.getChildren().get(0)).getDeviceID();
      root.addEntry(new DeviceMetadataIndexEntry(first, out.size()));
      child.serializeTo(out);
    }
    root.setEndOffset(out.size());
    int size = root.serializeTo(out) + Long.BYTES;
    out.writeBytes(ByteBuffer.allocate(12).putLong(device.footer().dataEnd()).putInt(size).array());
    out.writeBytes("TsFile".getBytes(StandardCharsets.US_ASCII));
    return out.toByteArray();
  }

  @Test
  void devicesOfBothVersionsMergeInOneOrder() throws IOException {
    List<String> paths =
        List.of(
            "root.sg",
            "root.sg.TIMESTAMP",
            "root.sg.`a.b`",
            "root.sg.a",
            "root.sg.b",
            "root.sg.a.x",
            "root.sg.a.y.z");
    TsFileBuilder v4 = new TsFileBuilder();
    paths.forEach(path -> v4.row(path, 2, Map.of("s", 8L)));
    Region region = new Region("root.sg").add(v4);
    region.files.add(Region.sealed(Region.name(true, 9), v3(paths), List.of()));

    List<Insert> inserts = region.inserts();

    assertThat(inserts).map(Insert::target).isEqualTo(paths);
    assertThat(inserts)
        .allSatisfy(
            insert ->
                assertThat(List.of(insert.value(0, 0), insert.value(1, 0)))
                    .containsExactly(7L, 8L));
    assertThat(region.cellsResumingAtEveryStep()).isEqualTo(region.cells(inserts));
    assertThat(region.check(region.files.get(1))).map(DeviceId::target).isEqualTo(paths);
  }
}
