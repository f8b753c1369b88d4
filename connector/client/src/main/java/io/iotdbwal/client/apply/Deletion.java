package io.iotdbwal.client.apply;

import io.iotdbwal.change.PathPattern;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One alternative of a delete. It covers a cell if it {@link #matches} the device, {@link #covers}
 * the field, and has the time between {@link #from()} and {@link #to()}.
 *
 * <p>A {@code tagOrder} is the names of a table's tag columns, as {@code DESCRIBE} lists them. It
 * may be empty unless the deletion {@link #needsTagOrder()}.
 */
public final class Deletion {
  private final String database;
  private final @Nullable String table;
  private final @Nullable PathPattern pattern;
  private final List<TagCondition> conditions;
  private final @Nullable Integer lastTag;
  private final @Nullable Set<String> columns;
  private final long from;
  private final long to;
  private final Map<Integer, String> tagNames = new HashMap<>();

  private Deletion(
      String database,
      @Nullable String table,
      @Nullable PathPattern pattern,
      List<TagCondition> conditions,
      @Nullable Integer lastTag,
      @Nullable List<String> columns,
      long from,
      long to) {
    this.database = database;
    this.table = table;
    this.pattern = pattern;
    this.conditions = List.copyOf(conditions);
    this.lastTag = lastTag;
    this.columns =
        columns == null ? null : Collections.unmodifiableSet(new LinkedHashSet<>(columns));
    this.from = from;
    this.to = to;
    for (TagCondition condition : conditions) {
      if (condition.name() != null) {
        tagNames.put(condition.position(), condition.name());
      }
    }
  }

  static Deletion ofPath(String database, String path, long from, long to) {
    return new Deletion(database, null, PathPattern.of(path), List.of(), null, null, from, to);
  }

  static Deletion ofTable(
      String database,
      String table,
      List<TagCondition> conditions,
      @Nullable Integer lastTag,
      @Nullable List<String> columns,
      long from,
      long to) {
    return new Deletion(database, table, null, conditions, lastTag, columns, from, to);
  }

  /** The first time that is covered, or {@link Long#MIN_VALUE} if there is no bound. */
  public long from() {
    return from;
  }

  /** The last time that is covered, or {@link Long#MAX_VALUE} if there is no bound. */
  public long to() {
    return to;
  }

  /**
   * Whether this can cover any cell of a device. It covers none of another database or table.
   *
   * @throws UnknownTagException if the device is of this table, and a tag's name is needed that
   *     neither the record nor {@code tagOrder} has
   */
  public boolean matches(Device device, List<String> tagOrder) {
    if (!database.equals(device.database()) || !Objects.equals(table, device.table())) {
      return false;
    }
    if (pattern != null) {
      return pattern.measurementsOf(Objects.requireNonNull(device.path())) != null;
    }
    // Every name is looked up, so that a missing one is reported whatever the device.
    boolean matches = true;
    for (TagCondition condition : conditions) {
      matches &= condition.accepts(device.tags().get(tagName(condition.position(), tagOrder)));
    }
    if (lastTag != null) {
      int upToLast = 0;
      for (int i = 0; i < lastTag; i++) {
        upToLast += device.tags().containsKey(tagName(i + 1, tagOrder)) ? 1 : 0;
      }
      matches &= upToLast == device.tags().size();
    }
    return matches;
  }

  /** Whether this covers a field of a device that it {@link #matches}. */
  public boolean covers(Device device, String field) {
    if (pattern != null) {
      return device.path() != null && pattern.matches(device.path(), field);
    }
    return columns == null || columns.contains(field);
  }

  /** Whether this covers every field of the devices that it matches, and so removes their rows. */
  public boolean wholeRows() {
    return pattern == null ? columns == null : pattern.coversWholeDevices();
  }

  /** Whether the record gives some tag by its position alone. */
  public boolean needsTagOrder() {
    return conditions.stream().anyMatch(condition -> !tagNames.containsKey(condition.position()))
        || (lastTag != null
            && IntStream.rangeClosed(1, lastTag).anyMatch(tag -> !tagNames.containsKey(tag)));
  }

  /**
   * The name of the tag at a position, from 1: the record's if it has one, and else the order's.
   *
   * @throws UnknownTagException if neither has it
   */
  public String tagName(int position, List<String> tagOrder) {
    String name = tagNames.get(position);
    if (name != null) {
      return name;
    }
    if (position < 1 || position > tagOrder.size()) {
      throw new UnknownTagException(database, String.valueOf(table), position, tagOrder);
    }
    return tagOrder.get(position - 1);
  }

  /** The pattern of {@code <device>.<measurement>} in the tree model, or null for a table. */
  public @Nullable String path() {
    return pattern == null ? null : pattern.toString();
  }

  /** What a table's device must all meet. Empty for all devices, and in the tree model. */
  public List<TagCondition> conditions() {
    return conditions;
  }

  /** If this is not null, every tag after that position must be null. */
  public @Nullable Integer lastTag() {
    return lastTag;
  }

  /** The columns of a table that are cleared. Null for whole rows, and in the tree model. */
  public @Nullable Set<String> columns() {
    return columns;
  }

  /** The same with every tag's name, so that it stays right if the table is created anew. */
  Deletion named(TagOrder tagOrder) {
    if (table == null) {
      return this;
    }
    List<String> order = needsTagOrder() ? tagOrder.of(database, table) : List.of();
    List<TagCondition> match =
        conditions.stream().map(each -> each.named(tagName(each.position(), order))).toList();
    Deletion named =
        ofTable(
            database,
            table,
            match,
            lastTag,
            columns == null ? null : List.copyOf(columns),
            from,
            to);
    for (int i = 0; lastTag != null && i < lastTag; i++) {
      named.tagNames.put(i + 1, tagName(i + 1, order));
    }
    return named;
  }

  String database() {
    return database;
  }

  @Nullable String table() {
    return table;
  }

  @Nullable PathPattern pattern() {
    return pattern;
  }

  @Override
  public String toString() {
    String target =
        pattern != null
            ? pattern.toString()
            : "%s.%s where %s, last tag %s, columns %s"
                .formatted(database, table, conditions, lastTag, columns);
    return target + " from " + from + " to " + to;
  }
}
