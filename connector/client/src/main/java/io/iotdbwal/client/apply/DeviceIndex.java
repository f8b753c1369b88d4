package io.iotdbwal.client.apply;

import io.iotdbwal.change.PathPattern;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the devices that a deletion matches without trying them all. It knows nothing of origins,
 * so keep one index for each. It is not thread-safe.
 */
public final class DeviceIndex {
  /** Something that devices share: their table, a tag's value, or a part of their path. */
  private record Trait(
      String database, @Nullable String table, @Nullable String tag, @Nullable String text) {}

  private final Map<Trait, Set<Device>> devices = new HashMap<>();

  /** Creates an empty index. */
  public DeviceIndex() {}

  public void add(Device device) {
    traits(device).forEach(t -> devices.computeIfAbsent(t, key -> new HashSet<>()).add(device));
  }

  public void remove(Device device) {
    for (Trait trait : traits(device)) {
      devices.computeIfPresent(
          trait, (key, having) -> having.remove(device) && having.isEmpty() ? null : having);
    }
  }

  /** {@code table} is null in the tree model. */
  boolean hasAny(String database, @Nullable String table) {
    return devices.containsKey(new Trait(database, table, null, ""));
  }

  /**
   * Exactly those devices that a deletion {@link Deletion#matches matches}.
   *
   * @throws UnknownTagException if the answer depends on a tag that {@code tagOrder} lacks
   */
  public List<Device> matching(Deletion deletion, List<String> tagOrder) {
    List<Set<Device>> candidates =
        required(deletion, tagOrder).stream()
            .map(trait -> devices.getOrDefault(trait, Set.of()))
            .toList();
    return Collections.min(candidates, Comparator.comparingInt(Set::size)).stream()
        .filter(device -> deletion.matches(device, tagOrder))
        .toList();
  }

  private static List<Trait> traits(Device device) {
    String database = device.database();
    List<Trait> traits = new ArrayList<>(List.of(new Trait(database, device.table(), null, "")));
    device
        .tags()
        .forEach((tag, text) -> traits.add(new Trait(database, device.table(), tag, text)));
    List<String> levels = device.path() == null ? List.of() : PathPattern.levels(device.path());
    for (int i = 0; i < levels.size(); i++) {
      traits.add(new Trait(database, null, null, levels.get(i)));
      traits.add(new Trait(database, null, null, String.join(".", levels.subList(0, i + 1))));
    }
    return traits;
  }

  private static List<Trait> required(Deletion deletion, List<String> tagOrder) {
    String database = deletion.database();
    List<Trait> traits = new ArrayList<>(List.of(new Trait(database, deletion.table(), null, "")));
    for (TagCondition tag : deletion.conditions()) {
      if (tag.is() == TagCondition.Is.EQUAL) {
        String name = deletion.tagName(tag.position(), tagOrder);
        traits.add(new Trait(database, deletion.table(), name, tag.value()));
      }
    }
    PathPattern pattern = deletion.pattern();
    if (pattern != null) {
      traits.add(new Trait(database, null, null, pattern.devicePrefix()));
      if (pattern.lastDeviceName() != null) {
        traits.add(new Trait(database, null, null, pattern.lastDeviceName()));
      }
    }
    return traits;
  }
}
