package io.iotdbwal.connect.task;

import io.iotdbwal.connect.control.ControlRecords;
import io.iotdbwal.connect.offset.NodeOffset;
import io.iotdbwal.connect.offset.Partitions;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.Region;
import io.iotdbwal.replay.InitialPosition;
import io.iotdbwal.resync.Start;
import io.iotdbwal.slot.FirstStart;
import io.iotdbwal.slot.Slot;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The node's regions and where each began. Every task reads this, and task 0 stores it. */
final class KnownRegions {
  private static final Logger LOG = LoggerFactory.getLogger(KnownRegions.class);

  private final TaskContext context;
  private final ConcurrentMap<Region, InitialPosition> starts = new ConcurrentHashMap<>();
  private final Set<Region> atFirstStart = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean changed = new AtomicBoolean();

  KnownRegions(TaskContext context, OffsetStorageReader store, Set<Region> present)
      throws IOException {
    this.context = context;
    // The slot's copy is deleted once the offset is stored, so it must be read first.
    Map<Region, InitialPosition> kept = keptFirstStart();
    NodeOffset stored = NodeOffset.read(store, context.node());
    if (stored != null) {
      starts.putAll(stored.regions());
    } else {
      starts.putAll(kept == null ? chooseFirstStart(store, present) : kept);
      atFirstStart.addAll(starts.keySet());
      changed.set(true);
    }
  }

  /** Returns whether that worked. */
  static boolean forgetFirstStart(FirstStart kept) {
    try {
      kept.forget();
      return true;
    } catch (IOException e) {
      LOG.warn("Cannot delete the slot's start positions: {}", Text.quote(Text.describe(e)));
      return false;
    }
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

  /** How a region with no offset begins. */
  Start startOf(Region region) {
    InitialPosition position = add(region);
    return atFirstStart.contains(region) || !position.equals(InitialPosition.BEGINNING)
        ? new Start.First(position.checkpoint())
        : new Start.NewRegion(position.checkpoint());
  }

  /** Any thread may call this, once the region's removal is stored. */
  void forget(Region region) {
    atFirstStart.remove(region);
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

  private @Nullable Map<Region, InitialPosition> keptFirstStart() {
    Slot slot = context.slot();
    try {
      return slot == null ? null : slot.firstStart().read(context.config().startsAtLatest());
    } catch (IOException e) {
      LOG.warn("Cannot read the slot's start positions: {}", Text.quote(Text.describe(e)));
      return null;
    }
  }

  private Map<Region, InitialPosition> chooseFirstStart(
      OffsetStorageReader store, Set<Region> present) throws IOException {
    Slot slot = context.slot();
    boolean latest = context.config().startsAtLatest();
    Map<Region, InitialPosition> chosen = new HashMap<>();
    for (Region region : present) {
      // An operator can remove the node's offset alone.
      if (slot != null && store.offset(context.partition(region)) == null) {
        slot.startAfresh(region, latest);
      }
      chosen.put(region, context.firstStart(region));
    }
    try {
      return slot == null ? chosen : slot.firstStart().keep(latest, chosen);
    } catch (IOException e) {
      LOG.warn(
          "Cannot keep the start positions in the slot: {}. A restart before the first offsets are"
              + " stored chooses them anew",
          Text.quote(Text.describe(e)));
      return chosen;
    }
  }
}
