package io.iotdbwal.verify;

import io.iotdbwal.client.apply.Device;
import io.iotdbwal.client.apply.Origin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** All that a run has read of Kafka and of IoTDB. It only grows. */
final class Evidence {
  final Check check;
  final TimeUnit timeUnit;
  final RowStore rows;
  final RegionOwners owners;
  final Heartbeats heartbeats;
  final Numbering<Origin> origins = new Numbering<>();
  final Map<Scope, Deletes> deletes = new HashMap<>();
  final List<Scan> scans = new ArrayList<>();

  /** Each device's last time in Kafka, if that is after the checked times. */
  final Map<Device, Long> newest = new HashMap<>();

  /** The topics whose first records Kafka has deleted. */
  final Set<String> trimmedTopics = new HashSet<>();

  /** Why some of a topic's records were not applied. */
  final Map<String, String> topicProblems = new HashMap<>();

  /** The records of inserts and deletes. */
  long records;

  /** The rows that the first scan returned. */
  long selectedRows;

  /** The first scan before which the connector had caught up. */
  int firstTrustedScan = 1;

  Evidence(Check check, String cluster, String timeUnit, RowStore rows) {
    this.check = check;
    this.timeUnit =
        switch (timeUnit) {
          case "ns" -> TimeUnit.NANOSECONDS;
          case "us" -> TimeUnit.MICROSECONDS;
          default -> TimeUnit.MILLISECONDS;
        };
    this.rows = rows;
    owners = new RegionOwners(check, cluster);
    heartbeats = new Heartbeats(cluster, check, owners);
  }

  /** The number that all owners of an origin's region share. No origin has it. */
  int regionNumberOf(Origin origin) {
    return origins.numberOf(new Origin(origin.cluster(), RegionOwners.NONE, origin.region()));
  }

  Scan beginScan() {
    scans.add(new Scan(scans.size() + 1));
    return lastScan();
  }

  Scan lastScan() {
    return scans.get(scans.size() - 1);
  }

  String topic(Scope scope) {
    return check.publishing().topics().apply(scope);
  }
}
