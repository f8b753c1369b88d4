package io.iotdbwal.verify;

import io.iotdbwal.client.apply.Change;
import io.iotdbwal.client.apply.ChangeParser;
import io.iotdbwal.client.apply.Delete;
import io.iotdbwal.client.apply.Device;
import io.iotdbwal.client.apply.Insert;
import io.iotdbwal.client.apply.MalformedRecordException;
import io.iotdbwal.client.apply.Origin;
import io.iotdbwal.client.apply.Source;
import io.iotdbwal.client.apply.Terms;
import io.iotdbwal.io.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Adds the records of data topics to the evidence. */
final class Changes {
  /** The topic of a scope that is not checked. No topic has this name. */
  private static final String NONE = "";

  private final Evidence evidence;
  private final Check check;
  private final String cluster;
  private final ChangeParser parser;
  private final Terms terms = new Terms();
  private final Map<Scope, String> topics = new HashMap<>();
  private final Map<String, Boolean> acceptedPaths = new HashMap<>();
  private long ofOtherClusters;

  Changes(Evidence evidence, String cluster) {
    this.evidence = evidence;
    this.cluster = cluster;
    check = evidence.check;
    parser = check.publishing().avroNames() ? ChangeParser.withAvroNames() : new ChangeParser();
  }

  void accept(String topic, int partition, long offset, byte @Nullable [] value) {
    Change change;
    try {
      change = parser.parse(value);
    } catch (MalformedRecordException e) {
      evidence.topicProblems.putIfAbsent(
          topic,
          ("The record at offset %d of partition %d is no insert or delete in JSON, the only form"
                  + " that verify reads: %s")
              .formatted(offset, partition, Text.quote(String.valueOf(e.getMessage()))));
      return;
    }
    Scope scope = new Scope(change.database(), change.table());
    // Another connector's prefix can begin with ours.
    if (!topics.computeIfAbsent(scope, this::checkedTopic).equals(topic)) {
      return;
    }
    if (!change.source().origin().cluster().equals(cluster)) {
      ofOtherClusters++;
      return;
    }
    evidence.records++;
    if (!check.publishing().keysByDevice() && !terms.admit(change)) {
      return;
    }
    Stamp stamp = stamp(change, partition, offset);
    if (change instanceof Insert insert) {
      for (int row = 0; row < insert.rows(); row++) {
        add(insert, row, stamp);
      }
    } else {
      evidence
          .deletes
          .computeIfAbsent(scope, key -> new Deletes(check.range()))
          .add((Delete) change, stamp);
    }
  }

  long ofOtherClusters() {
    return ofOtherClusters;
  }

  private Stamp stamp(Change change, int partition, long offset) {
    Source source = change.source();
    Origin origin = source.origin();
    Terms.Highest highest =
        source.term() == null ? null : terms.highest().get(Terms.Key.of(change));
    Origin owner = evidence.owners.originOf(origin.region());
    return new Stamp(
        evidence.origins.numberOf(origin),
        evidence.regionNumberOf(origin),
        highest != null ? highest.term() : Objects.requireNonNullElse(source.term(), Stamp.NO_TERM),
        partition,
        offset,
        source.epoch(),
        source.file(),
        source.entry(),
        source.row(),
        evidence.scans.size(),
        source.snapshot() == null && (owner == null || owner.equals(origin)));
  }

  private String checkedTopic(Scope scope) {
    return check.includes(scope) ? evidence.topic(scope) : NONE;
  }

  private void add(Insert insert, int row, Stamp stamp) {
    Device device = insert.device(row);
    String path = device.path();
    if (path != null && !acceptedPaths.computeIfAbsent(path, check.publishing().devices()::test)) {
      return;
    }
    long time = insert.time(row);
    if (check.range().contains(time)) {
      evidence.rows.addLogged(
          device,
          time,
          stamp,
          insert.fields(),
          field -> {
            Object value = insert.value(row, field);
            return value == null ? null : Values.ofRecord(value);
          });
    } else if (time > check.range().to()) {
      evidence.newest.merge(device, time, Math::max);
    }
  }
}
