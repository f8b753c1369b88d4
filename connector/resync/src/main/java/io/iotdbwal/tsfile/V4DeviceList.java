package io.iotdbwal.tsfile;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The devices of a V4 file, which has them in order. */
final class V4DeviceList implements DeviceList {
  private final IndexLeaves leaves;
  private final @Nullable DeviceKey from;
  private IndexLeaves.@Nullable Leaf leaf;
  private int position;
  private boolean done;

  V4DeviceList(IndexLeaves leaves, @Nullable DeviceKey from) {
    this.leaves = leaves;
    this.from = from;
  }

  @Override
  public @Nullable Device next() throws IOException {
    if (leaf == null || position == leaf.devices().size()) {
      leaf = leaves.next();
      position = 0;
      done = leaf == null;
    }
    while (leaf != null && position < leaf.devices().size()) {
      int child = position++;
      DeviceKey key = leaf.devices().get(child);
      if (from == null || !key.isBefore(from)) {
        return new Device(key, leaf.node().child(child));
      }
    }
    return null;
  }

  @Override
  public boolean isDone() {
    return done;
  }
}
