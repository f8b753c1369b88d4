package io.iotdbwal.tsfile;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The devices of a V3 file, which orders them by their whole path. Once they are sorted, only their
 * places are kept, since many files are open at once.
 */
final class V3DeviceList implements DeviceList {
  private record Place(DeviceKey key, int leaf, int child) {}

  private final IndexLeaves leaves;
  private final @Nullable DeviceKey from;
  private final List<Span> spans = new ArrayList<>();
  private @Nullable List<Place> unsorted = new ArrayList<>();
  private String lastPath = "";
  private int[] leafOf = {};
  private int[] childOf = {};
  private int position;
  private IndexLeaves.@Nullable Leaf leaf;

  V3DeviceList(IndexLeaves leaves, @Nullable DeviceKey from) {
    this.leaves = leaves;
    this.from = from;
  }

  @Override
  public @Nullable Device next() throws IOException {
    if (unsorted != null) {
      collect(unsorted);
      return null;
    }
    Span span = spans.get(leafOf[position]);
    if (leaf == null || !leaf.span().equals(span)) {
      leaf = leaves.read(span);
    }
    int child = childOf[position++];
    return new Device(leaf.devices().get(child), leaf.node().child(child));
  }

  private void collect(List<Place> places) throws IOException {
    IndexLeaves.Leaf next = leaves.next();
    if (next == null) {
      places.sort(Comparator.comparing(Place::key));
      leafOf = places.stream().mapToInt(Place::leaf).toArray();
      childOf = places.stream().mapToInt(Place::child).toArray();
      unsorted = null;
      return;
    }
    for (int child = 0; child < next.devices().size(); child++) {
      DeviceKey key = next.devices().get(child);
      if (key.id().target().compareTo(lastPath) <= 0) {
        throw IndexLeaves.disorder(key);
      }
      lastPath = key.id().target();
      if (from == null || !key.isBefore(from)) {
        places.add(new Place(key, spans.size(), child));
      }
    }
    spans.add(next.span());
  }

  @Override
  public boolean isDone() {
    return unsorted == null && position == leafOf.length;
  }
}
