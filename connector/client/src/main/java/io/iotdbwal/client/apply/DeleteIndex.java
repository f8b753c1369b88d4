package io.iotdbwal.client.apply;

import io.iotdbwal.change.PathPattern;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the deletions that match a device without trying them all. It finds a pattern by its levels
 * that have no wildcard, and a table's deletion by the values that its tags must equal.
 *
 * <p>It knows nothing of origins: keep one index for each, or put the origin in {@code T}. It is
 * not thread-safe.
 *
 * @param <T> what the caller keeps with each deletion
 */
public final class DeleteIndex<T> {
  private record Entry<T>(long number, Deletion deletion, T value) {}

  private record Table(String database, @Nullable String name) {}

  /** A tag as a record gives it. */
  private record Tag(int position, @Nullable String name) {}

  /** The tags that a deletion compares with values. A table has few such lists. */
  private static final class Shape<T> {
    final Deletion example;
    final Map<List<@Nullable String>, List<Entry<T>>> byValues = new HashMap<>();

    Shape(Deletion example) {
      this.example = example;
    }
  }

  /** By a pattern's prefix, and then by its last name. */
  private final Map<String, Map<@Nullable String, List<Entry<T>>>> patterns = new HashMap<>();

  private final Map<Table, Map<List<Tag>, Shape<T>>> tables = new HashMap<>();
  private long added;

  /** Creates an empty index. */
  public DeleteIndex() {}

  public void add(Deletion deletion, T value) {
    bucket(deletion).add(new Entry<>(added++, deletion, value));
  }

  /**
   * The values of exactly those deletions that {@link Deletion#matches match} a device, in the
   * order in which they were added. Their times and fields remain to be checked.
   *
   * @throws UnknownTagException if the answer depends on a tag that {@code tagOrder} lacks
   */
  public List<T> candidates(Device device, List<String> tagOrder) {
    List<Entry<T>> near =
        device.path() == null ? nearTags(device, tagOrder) : nearPath(device.path());
    return near.stream()
        .filter(entry -> entry.deletion().matches(device, tagOrder))
        .sorted(Comparator.comparingLong(Entry::number))
        .map(Entry::value)
        .toList();
  }

  private List<Entry<T>> bucket(Deletion deletion) {
    PathPattern pattern = deletion.pattern();
    if (pattern != null) {
      return patterns
          .computeIfAbsent(pattern.devicePrefix(), prefix -> new HashMap<>())
          .computeIfAbsent(pattern.lastDeviceName(), name -> new ArrayList<>());
    }
    List<Tag> tags = new ArrayList<>();
    List<@Nullable String> values = new ArrayList<>();
    for (TagCondition condition : deletion.conditions()) {
      if (condition.is() == TagCondition.Is.EQUAL) {
        tags.add(new Tag(condition.position(), condition.name()));
        values.add(condition.value());
      }
    }
    return tables
        .computeIfAbsent(new Table(deletion.database(), deletion.table()), table -> new HashMap<>())
        .computeIfAbsent(tags, key -> new Shape<>(deletion))
        .byValues
        .computeIfAbsent(values, key -> new ArrayList<>());
  }

  private List<Entry<T>> nearPath(String path) {
    List<String> levels = PathPattern.levels(path);
    Set<@Nullable String> names = new HashSet<>(levels);
    names.add(null);
    List<Entry<T>> near = new ArrayList<>();
    for (int length = 0; length <= levels.size(); length++) {
      Map<@Nullable String, List<Entry<T>>> byName =
          patterns.get(String.join(".", levels.subList(0, length)));
      if (byName != null) {
        names.forEach(name -> near.addAll(byName.getOrDefault(name, List.of())));
      }
    }
    return near;
  }

  private List<Entry<T>> nearTags(Device device, List<String> tagOrder) {
    List<Entry<T>> near = new ArrayList<>();
    tables
        .getOrDefault(new Table(device.database(), device.table()), Map.of())
        .forEach(
            (tags, shape) -> {
              List<@Nullable String> values = new ArrayList<>();
              for (Tag tag : tags) {
                values.add(device.tags().get(shape.example.tagName(tag.position(), tagOrder)));
              }
              near.addAll(shape.byValues.getOrDefault(values, List.of()));
            });
    return near;
  }
}
