package io.iotdbwal.connect.task;

import io.iotdbwal.connect.control.ControlRecords;
import io.iotdbwal.connect.offset.NodeOffset;
import io.iotdbwal.connect.offset.Partitions;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.replay.InitialPosition;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** The node's regions and where each began. Every task reads this, and task 0 stores it. */
final class KnownRegions {
  private final TaskContext context;
  private final ConcurrentMap<Region, InitialPosition> starts = new ConcurrentHashMap<>();
  private final AtomicBoolean changed = new AtomicBoolean();

  /** {@code stored} is null at the connector's very first start. */
  KnownRegions(TaskContext context, @Nullable NodeOffset stored, Set<Region> present)
      throws IOException {
    this.context = context;
    if (stored != null) {
      starts.putAll(stored.regions());
      return;
    }
    for (Region region : present) {
      starts.put(region, context.firstStart(region));
    }
    changed.set(true);
  }

  Set<Region> regions() {
    return Set.copyOf(starts.keySet());
  }

  /** Where a region with no offset begins. An unknown one was created after the first start. */
  InitialPosition add(Region region) {
    InitialPosition known = starts.putIfAbsent(region, InitialPosition.BEGINNING);
    changed.compareAndSet(false, known == null);
    return known == null ? InitialPosition.BEGINNING : known;
  }

  /** Any thread may call this, once the region's removal is stored. */
  void forget(Region region) {
    changed.compareAndSet(false, starts.remove(region) != null);
  }

  /** Adds the heartbeat that stores the list, if it has changed. */
  void publish(Batch batch) {
    if (changed.getAndSet(false)) {
      DataNode node = context.node();
      Struct value =
          ControlRecords.heartbeat(
              context.config().name(), node.cluster(), node.id(), context.time().wallMillis());
      batch.add(
          new SourceRecord(
              Partitions.NODE,
              new NodeOffset(node.identity(), starts).toMap(),
              context.config().heartbeatTopic(),
              Schema.STRING_SCHEMA,
              node.identity(),
              value.schema(),
              value));
    }
  }
}
