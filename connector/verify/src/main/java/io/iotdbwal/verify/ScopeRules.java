package io.iotdbwal.verify;

import io.iotdbwal.catalog.Table;
import io.iotdbwal.change.Column;
import java.util.List;

/**
 * What holds for all cells of a scope.
 *
 * @param completeScans a bit for each {@link Reading} of a scan that read the whole scope
 * @param regions the {@link Stamp#sender}s of the database that still exist
 * @param handedOver whether a region of the database got a new owner between the last two scans
 */
record ScopeRules(
    int completeScans,
    Deletes deletes,
    List<String> tagOrder,
    List<Integer> regions,
    boolean handedOver,
    boolean trimmed,
    boolean topicNotRead) {
  static ScopeRules of(Scope scope, Evidence evidence) {
    int complete = 0;
    List<String> tagOrder = List.of();
    for (Scan scan : evidence.scans) {
      complete |= scan.isComplete(scope) ? 1 << new Reading(scan.number, false).index() : 0;
      Table table =
          scan.catalog == null || scope.table() == null
              ? null
              : scan.catalog.table(scope.database(), scope.table());
      tagOrder = table == null ? tagOrder : table.names(Column.Category.TAG);
    }
    String topic = evidence.topic(scope);
    boolean owned = evidence.check.publishing().regionOwners();
    return new ScopeRules(
        complete,
        evidence.deletes.getOrDefault(scope, new Deletes(evidence.check.range())),
        tagOrder,
        evidence.heartbeats.regions(scope.database()).stream()
            .map(owned ? evidence::regionNumberOf : evidence.origins::numberOf)
            .toList(),
        evidence.owners.hadHandover(scope.database()),
        evidence.trimmedTopics.contains(topic),
        evidence.topicProblems.containsKey(topic));
  }
}
