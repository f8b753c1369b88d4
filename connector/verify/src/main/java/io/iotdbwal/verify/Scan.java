package io.iotdbwal.verify;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.client.apply.Device;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one pass over IoTDB learned, apart from its rows. */
final class Scan {
  /** A measurement of a tree device. */
  record Series(Device device, String field) {}

  final int number;

  /** As the scan began. Null if it could not be read then or afterwards. */
  @Nullable Catalog catalog;

  /** Why a scope was not read to its end. */
  final Map<Scope, String> failures = new HashMap<>();

  final Set<Series> compressedBySdt = new HashSet<>();

  /** Each device's last time, if that is after the checked times. */
  final Map<Device, Long> newest = new HashMap<>();

  /** Whether any replica can answer a query, also one that lags. */
  boolean weakReads;

  /** In a cluster with replicas. Such a node can have writes that no other has yet. */
  List<String> nodesDown = List.of();

  /** Why the connection can no longer be used, or null. */
  @Nullable String lostConnection;

  Scan(int number) {
    this.number = number;
  }

  /** Whether a row that was not returned does not exist. */
  boolean isComplete(Scope scope) {
    return catalog != null && !failures.containsKey(scope);
  }
}
