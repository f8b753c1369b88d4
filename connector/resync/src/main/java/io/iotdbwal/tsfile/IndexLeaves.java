package io.iotdbwal.tsfile;

import io.iotdbwal.io.Text;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.tsfile.compatibility.DeserializeConfig;
import org.jspecify.annotations.Nullable;

/** Walks the leaves of a file's index of devices, in the file's own order. */
final class IndexLeaves {
  /** Devices, and for each the root node of its measurements. */
  record Leaf(Span span, List<DeviceKey> devices, IndexNode node) {}

  /**
   * A node that is still to be read.
   *
   * @param first the device that its parent says it starts with
   */
  private record Branch(Span span, @Nullable DeviceKey first) {}

  private interface Keys {
    DeviceKey get(int index) throws IOException;
  }

  private final FileContent file;
  private final Footer footer;
  private final DeserializeConfig config;
  private final @Nullable DeviceKey from;
  private final Deque<Branch> branches = new ArrayDeque<>();
  private int nextRoot;

  /** Leaves out the leaves before the one that can hold {@code from}, if the file is sorted. */
  IndexLeaves(FileContent file, Footer footer, @Nullable DeviceKey from) throws IOException {
    this.file = file;
    this.footer = footer;
    this.config = footer.config();
    this.from = footer.isSorted() ? from : null;
    nextRoot = firstWanted(footer.roots(), i -> footer.device(node(footer.root(i)).device(0)));
  }

  /** Null after the last. */
  @Nullable Leaf next() throws IOException {
    if (branches.isEmpty()) {
      if (nextRoot == footer.roots()) {
        return null;
      }
      branches.push(new Branch(footer.root(nextRoot++), null));
    }
    while (true) {
      Branch branch = branches.pop();
      Leaf read = read(branch.span());
      List<DeviceKey> devices = read.devices();
      if (branch.first() != null && !branch.first().equals(devices.get(0))) {
        throw FileContent.damage("its index has lost " + Text.quote(branch.first()));
      } else if (read.node().isLeaf()) {
        return read;
      }
      int first = firstWanted(devices.size(), devices::get);
      for (int child = devices.size() - 1; child >= first; child--) {
        branches.push(new Branch(read.node().child(child), devices.get(child)));
      }
    }
  }

  Leaf read(Span span) throws IOException {
    IndexNode node = node(span);
    List<DeviceKey> devices = new ArrayList<>(node.size());
    for (int i = 0; i < node.size(); i++) {
      devices.add(footer.device(node.device(i)));
      if (footer.isSorted() && i > 0 && !devices.get(i - 1).isBefore(devices.get(i))) {
        throw disorder(devices.get(i));
      }
    }
    return new Leaf(span, devices, node);
  }

  static IOException disorder(DeviceKey device) {
    return FileContent.damage("its index has " + Text.quote(device) + " out of order");
  }

  private IndexNode node(Span span) throws IOException {
    return new IndexNode(file, span, true, config);
  }

  /** The last of some nodes whose first device is not after {@code from}, or else 0. */
  private int firstWanted(int count, Keys firstDevices) throws IOException {
    int low = 0;
    for (int high = count - 1; from != null && low < high; ) {
      int middle = (low + high + 1) >>> 1;
      if (from.isBefore(firstDevices.get(middle))) {
        high = middle - 1;
      } else {
        low = middle;
      }
    }
    return low;
  }
}
