package io.iotdbwal.tsfile;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.tsfile.compatibility.DeserializeConfig;
import org.apache.tsfile.file.IMetadataIndexEntry;
import org.apache.tsfile.file.metadata.DeviceMetadataIndexEntry;
import org.apache.tsfile.file.metadata.IDeviceID;
import org.apache.tsfile.file.metadata.MeasurementMetadataIndexEntry;
import org.apache.tsfile.file.metadata.MetadataIndexNode;
import org.apache.tsfile.file.metadata.enums.MetadataIndexNodeType;

/** A node of a file's index, whose children are known to lie before it. No walk can loop. */
final class IndexNode {
  private final MetadataIndexNode node;
  private final boolean leaf;

  IndexNode(FileContent file, Span span, boolean ofDevices, DeserializeConfig config)
      throws IOException {
    ByteBuffer bytes = file.read(span.start(), span.end());
    node = MetadataIndexNode.deserializeFrom(bytes, ofDevices, config);
    MetadataIndexNodeType type = node.getNodeType();
    leaf =
        type == MetadataIndexNodeType.LEAF_DEVICE || type == MetadataIndexNodeType.LEAF_MEASUREMENT;
    boolean whole =
        !bytes.hasRemaining()
            && node.isDeviceLevel() == ofDevices
            && node.getEndOffset() <= span.start();
    for (int i = 0; whole && i < size(); i++) {
      whole = child(i).start() < child(i).end();
    }
    if (!whole) {
      throw FileContent.damage("the index node at byte " + span.start() + " is malformed");
    }
  }

  boolean isLeaf() {
    return leaf;
  }

  int size() {
    return node.getChildren().size();
  }

  Span child(int index) {
    long end = index + 1 < size() ? entry(index + 1).getOffset() : node.getEndOffset();
    return new Span(entry(index).getOffset(), end);
  }

  /** The first device of a child. */
  IDeviceID device(int index) {
    return ((DeviceMetadataIndexEntry) entry(index)).getDeviceID();
  }

  /** The first measurement of a child. */
  String measurement(int index) {
    return ((MeasurementMetadataIndexEntry) entry(index)).getName();
  }

  private IMetadataIndexEntry entry(int index) {
    return node.getChildren().get(index);
  }
}
