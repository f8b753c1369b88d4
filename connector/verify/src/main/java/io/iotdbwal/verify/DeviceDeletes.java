package io.iotdbwal.verify;

import io.iotdbwal.client.apply.Device;
import io.iotdbwal.verify.Deletes.Stamped;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the last of one origin's deletes that covers a cell of one device, as times rise. */
final class DeviceDeletes {
  private final Device device;
  private final List<Stamped> ofFields;
  private final Sweep ofRows;
  private final Map<String, Sweep> byField = new HashMap<>();

  DeviceDeletes(Device device, List<Stamped> matching) {
    this.device = device;
    ofFields = matching.stream().filter(each -> !each.deletion().wholeRows()).toList();
    ofRows = new Sweep(matching, each -> each.deletion().wholeRows());
  }

  /** The time must not be below that of an earlier call. */
  @Nullable Stamp last(String field, long time) {
    Stamp row = ofRows.last(time);
    if (ofFields.isEmpty()) {
      return row;
    }
    Stamp cell =
        byField
            .computeIfAbsent(
                field, name -> new Sweep(ofFields, each -> each.deletion().covers(device, name)))
            .last(time);
    return cell == null || (row != null && row.order(cell) > 0) ? row : cell;
  }

  private static final class Sweep {
    private final Queue<Stamped> ahead = new ArrayDeque<>();

    /** Those that have begun, the last in Kafka first. One that has ended leaves from the top. */
    private final Queue<Stamped> begun = new PriorityQueue<>((a, b) -> b.stamp().order(a.stamp()));

    Sweep(List<Stamped> deletes, Predicate<Stamped> wanted) {
      deletes.stream()
          .filter(wanted)
          .sorted(Comparator.comparingLong(each -> each.deletion().from()))
          .forEach(ahead::add);
    }

    @Nullable Stamp last(long time) {
      while (!ahead.isEmpty() && ahead.element().deletion().from() <= time) {
        begun.add(ahead.remove());
      }
      while (!begun.isEmpty() && begun.element().deletion().to() < time) {
        begun.remove();
      }
      return begun.isEmpty() ? null : begun.element().stamp();
    }
  }
}
