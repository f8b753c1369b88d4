package io.iotdbwal.verify;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.Table;
import io.iotdbwal.catalog.TreeTtls;
import io.iotdbwal.client.apply.Device;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The times that a TTL hides, by the shortest TTL that any scan saw. */
final class Expiry {
  /** For the difference between our clock and IoTDB's. */
  private static final long MARGIN_MILLIS = 60_000;

  private final List<TreeTtls> tree = new ArrayList<>();
  private final Map<Scope, Long> tables = new HashMap<>();
  private final TimeUnit unit;
  private final long now;

  Expiry(List<Scan> scans, TimeUnit unit, long now) {
    this.now = now;
    this.unit = unit;
    for (Scan scan : scans) {
      Catalog catalog = scan.catalog;
      if (catalog != null) {
        tree.add(TreeTtls.of(catalog.treeTtls()));
        for (Table table : catalog.tables()) {
          Scope scope = new Scope(table.database(), table.name());
          tables.merge(scope, bound(table.ttlMillis()), Math::max);
        }
      }
    }
  }

  /** The first time that is safe from expiry. */
  long firstKept(Device device) {
    String path = device.path();
    long first = tables.getOrDefault(Scope.of(device), Long.MIN_VALUE);
    if (path != null) {
      for (TreeTtls rules : tree) {
        first = Math.max(first, bound(rules.millisOf(path)));
      }
    }
    return first;
  }

  /** A bound of expiry, with the margin. Null stands for none. */
  long inClusterUnit(@Nullable Long boundMillis) {
    return boundMillis == null
        ? Long.MIN_VALUE
        : unit.convert(boundMillis + MARGIN_MILLIS, TimeUnit.MILLISECONDS);
  }

  private long bound(@Nullable Long ttlMillis) {
    return inClusterUnit(ttlMillis == null ? null : now - ttlMillis);
  }
}
