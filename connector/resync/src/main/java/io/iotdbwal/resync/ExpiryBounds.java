package io.iotdbwal.resync;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.TreeTtls;
import io.iotdbwal.io.Disk;
import io.iotdbwal.slot.SlotLayout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far each TTL that was ever seen can have expired rows. It changes only when a TTL does. The
 * names of the components are a stored format.
 *
 * @param tree by the path of a rule, for the devices to which that is the closest path here
 * @param tables by {@code <database>.<table>}
 */
public record ExpiryBounds(int version, Map<String, Bound> tree, Map<String, Bound> tables) {
  public static final ExpiryBounds NONE = new ExpiryBounds(StateStore.VERSION, Map.of(), Map.of());

  public ExpiryBounds {
    tree = Map.copyOf(tree);
    tables = Map.copyOf(tables);
  }

  /**
   * What can have expired of some rows.
   *
   * @param ttlMillis the TTL at the last reading, or null for none
   * @param earlier the highest bound of the TTLs before that, or null if there was none
   */
  public record Bound(@Nullable Long ttlMillis, @Nullable Long earlier) {
    static final Bound NONE = new Bound(null, null);

    /**
     * The time below which rows can have expired by {@code now}, or null if none can. Both are
     * milliseconds since 1970.
     */
    public @Nullable Long at(long now) {
      return higher(earlier, ttlMillis == null ? null : now - ttlMillis);
    }

    /** A TTL that has changed may have been in force until the reading that shows it. */
    private Bound then(Bound read, long readAt) {
      return Objects.equals(ttlMillis, read.ttlMillis)
          ? this
          : new Bound(read.ttlMillis, at(readAt));
    }

    /** The higher of the two at any time. */
    private Bound max(Bound other) {
      boolean shorter =
          ttlMillis == null || (other.ttlMillis != null && other.ttlMillis < ttlMillis);
      return new Bound(shorter ? other.ttlMillis : ttlMillis, higher(earlier, other.earlier));
    }

    private static @Nullable Long higher(@Nullable Long one, @Nullable Long other) {
      return one == null || (other != null && other > one) ? other : one;
    }
  }

  /**
   * What a slot has noted. {@code slot} is the first of its folders.
   *
   * @throws IOException also if the file is damaged
   */
  public static ExpiryBounds read(Disk disk, Path slot) throws IOException {
    Path file = file(slot);
    if (disk.stat(file) == null) {
      return NONE;
    }
    ExpiryBounds stored = Json.read(disk.readAll(file), ExpiryBounds.class, false);
    if (stored.version != StateStore.VERSION) {
      throw new IOException("it has the unknown format version " + stored.version);
    }
    return stored;
  }

  /** These bounds, once a later reading has shown which TTLs are in force. */
  public ExpiryBounds after(Catalog reading) {
    Map<String, Bound> rules = new HashMap<>();
    reading.treeTtls().forEach(rule -> rules.put(rule.path(), new Bound(rule.ttlMillis(), null)));
    Map<String, Bound> ttls = new HashMap<>();
    reading.tables().stream()
        .filter(table -> table.ttlMillis() != null)
        .forEach(
            table ->
                ttls.put(key(table.database(), table.name()), new Bound(table.ttlMillis(), null)));
    return combine(
        new ExpiryBounds(version, rules, ttls),
        (before, read) -> before.then(read, reading.finishedAt()));
  }

  public Bound ofDevice(String path) {
    return Objects.requireNonNullElse(TreeTtls.closest(tree, path), Bound.NONE);
  }

  /** If a table's name begins as a tree path does, IoTDB applies the tree's rules to its rows. */
  public Bound ofTable(String database, String table) {
    Bound own = tables.getOrDefault(key(database, table), Bound.NONE);
    return table.startsWith("root.") ? inTree(table).reduce(own, Bound::max) : own;
  }

  /** Every bound that a device of a tree database can have. The database can be a device too. */
  Stream<Bound> inTree(String database) {
    Stream<String> below = tree.keySet().stream().filter(path -> path.startsWith(database + "."));
    return Stream.concat(Stream.of(database, database + ".**"), below).map(this::ofDevice);
  }

  /** The higher bounds of two that end with the same reading. */
  ExpiryBounds max(ExpiryBounds other) {
    return combine(other, Bound::max);
  }

  void write(Disk disk, Path slot) throws IOException {
    disk.createFolders(slot.resolve(SlotLayout.RESYNC));
    disk.writeDurably(file(slot), Json.write(this));
  }

  static Path file(Path slot) {
    return slot.resolve(SlotLayout.RESYNC).resolve("expiry.json");
  }

  private ExpiryBounds combine(ExpiryBounds other, BinaryOperator<Bound> both) {
    Map<String, Bound> rules = combine(tree, other.tree, TreeTtls::closest, both);
    if (rules.values().stream().allMatch(Bound.NONE::equals)) {
      rules.clear(); // IoTDB always has a rule for root.**, if only to say that nothing expires.
    }
    return new ExpiryBounds(version, rules, combine(tables, other.tables, Map::get, both));
  }

  private static Map<String, Bound> combine(
      Map<String, Bound> some,
      Map<String, Bound> others,
      BiFunction<Map<String, Bound>, String, @Nullable Bound> lookUp,
      BinaryOperator<Bound> both) {
    Set<String> keys = new HashSet<>(some.keySet());
    keys.addAll(others.keySet());
    Map<String, Bound> combined = new HashMap<>();
    for (String key : keys) {
      combined.put(
          key,
          both.apply(
              Objects.requireNonNullElse(lookUp.apply(some, key), Bound.NONE),
              Objects.requireNonNullElse(lookUp.apply(others, key), Bound.NONE)));
    }
    return combined;
  }

  /** The name of a table database has no dot. */
  private static String key(String database, String table) {
    return database + "." + table;
  }
}
