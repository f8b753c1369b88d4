package io.iotdbwal.verify;

import io.iotdbwal.io.Text;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Makes the report of a run, with what could not be read. */
final class Summary {
  private final Evidence evidence;
  private final long ofOtherClusters;
  private final Set<String> problems = new LinkedHashSet<>();
  private final List<String> notes = new ArrayList<>();

  /** {@code ofOtherClusters} counts records. */
  Summary(Evidence evidence, long ofOtherClusters) {
    this.evidence = evidence;
    this.ofOtherClusters = ofOtherClusters;
  }

  Report of(List<Findings> findings, List<String> unproven) {
    Set<Scope> scopes = new TreeSet<>(Scope.BY_NAME);
    boolean doubtful = false;
    boolean stale = false;
    for (Findings each : findings) {
      for (Report.Counts counts : each.counts()) {
        scopes.add(counts.scope());
        doubtful |= counts.of(Outcome.Kind.UNCHECKED) > 0;
        stale |= counts.cells().containsKey(Outcome.STALE_REPLICA);
      }
    }
    for (Scan scan : evidence.scans) {
      if (scan.catalog != null) {
        scopes.addAll(IotdbSide.scopes(scan.catalog, evidence.check));
      }
      if (scan.lostConnection != null && (doubtful || scan.number == 1)) {
        problems.add("The connection to IoTDB was lost: " + scan.lostConnection);
      }
      if (scan.weakReads && stale) {
        problems.add("IoTDB has read_consistency_level=weak");
      }
      if (!scan.nodesDown.isEmpty()) {
        problems.add(
            "A DataNode that is not running can have writes that its replicas lack: "
                + String.join(", ", scan.nodesDown));
      }
    }
    addScanFailures(scopes, doubtful);
    addTopicProblems(scopes);
    problems.addAll(unproven);
    if (ofOtherClusters > 0) {
      notes.add("Left out %,d records of other IoTDB clusters".formatted(ofOtherClusters));
    }
    if (findings.stream().anyMatch(each -> !each.examples().isEmpty())) {
      notes.add(
          "Unless wal_async_mode_fsync_delay_in_ms is 1, steady writes can keep recent changes out"
              + " of IoTDB's log, and those count as differences");
    }
    return Report.of(findings, List.copyOf(problems), notes, evidence);
  }

  /** A later scan's failure matters only if it left cells unchecked. */
  private void addScanFailures(Set<Scope> scopes, boolean doubtful) {
    for (Scope scope : scopes) {
      boolean read = evidence.scans.stream().anyMatch(scan -> scan.isComplete(scope));
      for (Scan scan : evidence.scans) {
        String failure = scan.failures.get(scope);
        if (failure != null && (doubtful || !read)) {
          String cause = failure.equals(scan.lostConnection) ? "" : ": " + failure;
          problems.add("IoTDB did not return all of " + Text.quote(scope) + cause);
        }
      }
    }
  }

  /** A topic that holds nothing that we know of may be another connector's. */
  private void addTopicProblems(Set<Scope> scopes) {
    Map<String, String> left = new TreeMap<>(evidence.topicProblems);
    for (Scope scope : scopes) {
      String topic = evidence.topic(scope);
      String problem = left.remove(topic);
      if (problem != null) {
        problems.add("Topic " + Text.quote(topic) + ": " + problem);
      }
    }
    left.forEach((topic, why) -> notes.add("Left out the topic " + Text.quote(topic) + ". " + why));
  }
}
