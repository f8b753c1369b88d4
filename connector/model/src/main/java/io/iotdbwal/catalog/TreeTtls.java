package io.iotdbwal.catalog;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The TTL rules of the tree model, applied as IoTDB applies them. */
public final class TreeTtls {
  private final Map<String, TreeTtl> rules = new HashMap<>();

  private TreeTtls() {}

  public static TreeTtls of(List<TreeTtl> rules) {
    TreeTtls ttls = new TreeTtls();
    rules.forEach(rule -> ttls.rules.put(rule.path(), rule));
    return ttls;
  }

  /** The TTL in force for a device, or null if its rows never expire. */
  public @Nullable Long millisOf(String devicePath) {
    TreeTtl rule = closest(rules, devicePath);
    return rule == null ? null : rule.ttlMillis();
  }

  /**
   * Of values by a rule's path, the one that holds for a device: its own, or else that of the
   * longest prefix above it. So {@code root.a.**} does not cover the device {@code root.a}.
   *
   * <p>A dot inside backquotes needs no care: the text before it has an open quote, and so is no
   * rule's prefix.
   */
  public static <V> @Nullable V closest(Map<String, V> byRulePath, String devicePath) {
    V value = byRulePath.get(devicePath);
    int dot = devicePath.lastIndexOf('.');
    for (; value == null && dot >= 0; dot = devicePath.lastIndexOf('.', dot - 1)) {
      value = byRulePath.get(devicePath.substring(0, dot) + ".**");
    }
    return value;
  }
}
