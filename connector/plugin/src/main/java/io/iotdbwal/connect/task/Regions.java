package io.iotdbwal.connect.task;

import io.iotdbwal.connect.metrics.RegionGauges;
import io.iotdbwal.connect.metrics.Registration;
import io.iotdbwal.connect.offset.Partitions;
import io.iotdbwal.connect.offset.PositionCheck;
import io.iotdbwal.connect.offset.RegionOffset;
import io.iotdbwal.connect.offset.Totals;
import io.iotdbwal.connect.owner.RegionOwners;
import io.iotdbwal.connect.status.GapLedger;
import io.iotdbwal.connect.status.GapStore;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Watcher;
import io.iotdbwal.node.QuietFolder;
import io.iotdbwal.node.Region;
import io.iotdbwal.replay.InitialPosition;
import io.iotdbwal.resync.ResyncRequest;
import io.iotdbwal.resync.ResyncRequests;
import io.iotdbwal.resync.ResyncSource;
import io.iotdbwal.resync.Start;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.source.ChangeSource;
import io.iotdbwal.source.Checkpoint;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the regions of one task, and keeps their publishers and gauges. */
final class Regions implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Regions.class);

  final KnownRegions known;

  private final TaskContext context;
  private final TaskAssignment assignment;
  private final OffsetStorageReader store;
  private final Watcher watcher;
  private final DeferredFailure failure;
  private final InFlightLimiter inFlight;
  private final @Nullable ResyncRequests requests;
  private final @Nullable GapStore gapStore;
  private final @Nullable RegionOwners owners;
  private final ConcurrentMap<Region, RegionPublisher> publishers = new ConcurrentHashMap<>();
  private final ConcurrentMap<Region, Registration> gauges = new ConcurrentHashMap<>();
  private final Map<Path, Region> folders = new HashMap<>();
  private final Map<Path, QuietFolder> activity = new HashMap<>();

  /** Regions whose owner is not known, or whose part of the slot could not be read yet. */
  private final Set<Region> postponed = new HashSet<>();

  private volatile Set<Region> present = Set.of();
  private volatile Set<Region> quiet = Set.of();

  Regions(
      TaskContext context,
      TaskAssignment assignment,
      OffsetStorageReader store,
      Watcher watcher,
      DeferredFailure failure,
      InFlightLimiter inFlight)
      throws IOException {
    this.context = context;
    this.assignment = assignment;
    this.store = store;
    this.watcher = watcher;
    this.failure = failure;
    this.inFlight = inFlight;
    this.owners = context.owners();
    Slot slot = context.slot();
    this.requests = slot == null ? null : new ResyncRequests(context.disk(), slot.roots().get(0));
    this.gapStore = slot == null ? null : new GapStore(context.disk(), slot);
    this.known = new KnownRegions(context, store, list());
  }

  Collection<RegionPublisher> all() {
    return publishers.values();
  }

  @Nullable RegionPublisher in(Path folder) {
    Region region = folders.get(folder);
    return region == null ? null : publishers.get(region);
  }

  /** Whether IoTDB had the region's folder at the last listing. Any thread may ask. */
  boolean hasFolder(Region region) {
    return present.contains(region);
  }

  /** Whether the region's folder had not changed at the last listing. Any thread may ask. */
  boolean isQuiet(Region region) {
    return quiet.contains(region);
  }

  /** Whether Connect has stored the node's offset. Blocks while Kafka is down. */
  boolean isNodeOffsetStored() {
    return store.offset(Partitions.NODE) != null;
  }

  /**
   * Looks for new regions.
   *
   * @param named regions that are known to have existed, though they may be gone by now
   */
  void discover(Set<Region> named) throws IOException {
    Set<Region> found = list();
    found.addAll(postponed);
    for (Region region : named) {
      if (context.node().hasNothingNamed(context.disk(), region)) {
        found.add(region);
      }
    }
    found.forEach(known::add);
    found.removeIf(region -> !assignment.has(region) || publishers.containsKey(region));
    if (owners != null) {
      owners.noteLocal(found);
      found.removeIf(owners::isStandby);
    }
    Map<Region, RegionOffset> stored = stored(found);
    for (Region region : found) {
      try {
        open(region, stored.get(region));
      } catch (IOException e) {
        postponeUnread(region, stored.get(region));
        LOG.warn("Cannot open region {}, retrying: {}", region, Text.quote(Text.describe(e)));
      }
    }
  }

  /**
   * Ends the streams of the regions that this node no longer owns.
   *
   * @return whether any region's owner may have changed
   */
  boolean followOwners() {
    if (owners == null || !owners.update()) {
      return false;
    }
    for (Region region : owners.lost()) {
      retire(Objects.requireNonNull(publishers.get(region)));
      discardState(region);
    }
    for (Region region : List.copyOf(postponed)) {
      if (owners.isStandby(region)) {
        postponed.remove(region);
        unregisterGauges(region);
        discardState(region);
      }
    }
    return true;
  }

  /** Hands the requests and acknowledgements that wait in the slot to this task's regions. */
  void takeRequests() {
    if (requests != null) {
      requests.offer(this::take);
    }
    if (gapStore != null) {
      gapStore.offerAcknowledgements(all().stream().map(RegionPublisher::gaps));
    }
  }

  /** The offsets that Connect has stored. Blocks while Kafka is down. Any thread may ask. */
  Map<Region, RegionOffset> stored(Collection<Region> regions) {
    Map<Region, RegionOffset> offsets = new HashMap<>();
    if (regions.isEmpty()) {
      return offsets;
    }
    Map<Map<String, String>, Map<String, Object>> stored =
        store.offsets(regions.stream().map(context::partition).toList());
    for (Region region : regions) {
      Map<String, Object> offset = stored.get(context.partition(region));
      try {
        if (offset != null) {
          offsets.put(region, RegionOffset.parse(offset));
        }
      } catch (ConnectException e) {
        throw new ConnectException("Region " + region + " cannot resume. " + e.getMessage(), e);
      }
    }
    return offsets;
  }

  /** Drops another owner's region, or a removed one with nothing to publish and no gap counter. */
  void retire(RegionPublisher publisher) {
    Region region = publisher.region();
    publishers.remove(region);
    unregisterGauges(region);
    if (owners != null) {
      owners.notePublished(region, false);
    }
    closeFiles(publisher);
  }

  /** Closes the files. The gauges keep measuring without them. */
  @Override
  public void close() {
    publishers.values().forEach(Regions::closeFiles);
    if (owners != null) {
      publishers.keySet().forEach(region -> owners.notePublished(region, false));
    }
  }

  void unregisterGauges() {
    gauges.values().forEach(Registration::close);
  }

  private void discardState(Region region) {
    ResyncSource.discard(context.resyncs(), context.identity(region), context.store(region));
    if (gapStore != null) {
      gapStore.discard(region);
    }
  }

  private void unregisterGauges(Region region) {
    Optional.ofNullable(gauges.remove(region)).ifPresent(Registration::close);
  }

  private boolean take(ResyncRequest request) throws IOException {
    Region region = Region.parse(request.region());
    RegionPublisher publisher = region == null ? null : publishers.get(region);
    if (publisher != null && publisher.source() instanceof ResyncSource source) {
      source.take(request);
      return true;
    }
    if (region != null && owners != null && owners.isStandby(region)) {
      LOG.warn(
          "Dropping resync request {}: another node owns region {}",
          Text.quote(request.id()),
          region);
      return true;
    }
    if (region == null
        || !assignment.has(region)
        || postponed.contains(region)
        || (publisher == null && hasFolder(region))) {
      return false;
    }
    LOG.warn(
        "Dropping resync request {}: region {} is removed or left out",
        Text.quote(request.id()),
        region);
    return true;
  }

  /** {@code from} is the region's stored offset. */
  private void open(Region region, @Nullable RegionOffset from) throws IOException {
    Start usual = from == null ? known.startOf(region) : new Start.Resumed(from.checkpoint());
    Totals totals = from == null ? Totals.NONE : from.totals();
    GapLedger gaps = GapLedger.open(context.identity(region), gapStore, totals, context.time());
    Start start = owners == null ? usual : owners.open(region, usual, hasFolder(region));
    if (from != null && start instanceof Start.Resumed) {
      new PositionCheck(context.disk(), region, context.store(region)).beforeResuming(from);
    }
    if (start != null) {
      follow(region, context.source(region, start), totals, gaps);
      postponed.remove(region);
      return;
    }
    postpone(region, usual.checkpoint(), totals, gaps);
  }

  private void postponeUnread(Region region, @Nullable RegionOffset from) {
    GapLedger unknown = GapLedger.empty(context.identity(region), context.time());
    if (from == null) {
      postpone(region, InitialPosition.BEGINNING.checkpoint(), Totals.NONE, unknown);
    } else {
      postpone(region, from.checkpoint(), from.totals(), unknown);
    }
  }

  /** The region shows as stalled until it is opened. */
  private void postpone(Region region, Checkpoint at, Totals totals, GapLedger gaps) {
    postponed.add(region);
    gauges.computeIfAbsent(
        region,
        none ->
            Registration.ofRegion(
                context.identity(region),
                RegionGauges.stalledAt(context.time(), gaps, at.position(), totals)));
  }

  private void follow(Region region, ChangeSource source, Totals totals, GapLedger gaps) {
    RegionOffset from = new RegionOffset(source.checkpoint(), totals);
    RegionPublisher publisher =
        new RegionPublisher(context, region, from, source, gaps, failure, inFlight);
    Registration waiting =
        gauges.put(region, Registration.ofRegion(publisher.identity(), publisher.gauges()));
    Optional.ofNullable(waiting).ifPresent(Registration::close);
    publishers.put(region, publisher);
    if (owners != null) {
      owners.notePublished(region, true);
    }
    LOG.info("Following region {} from {}", region, from.checkpoint().position());
  }

  private static void closeFiles(RegionPublisher publisher) {
    try {
      publisher.close();
    } catch (IOException e) {
      LOG.warn("Cannot close the WAL file of region {}", publisher.region(), e);
    }
  }

  private Set<Region> list() throws IOException {
    quiet = Set.of();
    for (Path root : context.node().walDirs()) {
      watch(root);
    }
    Map<Region, Path> listed = context.node().regions(context.disk());
    folders.clear();
    Set<Region> unchanged = new HashSet<>();
    listed.forEach(
        (region, folder) -> {
          if (assignment.has(region)) {
            folders.put(folder, region);
            if (activity
                .computeIfAbsent(
                    folder, path -> new QuietFolder(context.disk(), context.time(), path))
                .isQuiet()) {
              unchanged.add(region);
            } else {
              watch(folder);
            }
          }
        });
    activity.keySet().retainAll(folders.keySet());
    quiet = unchanged;
    present = Set.copyOf(listed.keySet());
    Set<Region> found = new LinkedHashSet<>(listed.keySet());
    Slot slot = context.slot();
    if (slot != null) {
      found.addAll(slot.regions());
    }
    return found;
  }

  private void watch(Path folder) {
    try {
      watcher.watch(folder);
    } catch (NoSuchFileException e) {
      LOG.debug("{} was removed before it could be watched", Text.quote(folder));
    } catch (IOException e) {
      LOG.warn(
          "Cannot watch {}, so its changes wait for poll.interval.ms: {}",
          Text.quote(folder),
          Text.quote(Text.describe(e)));
    }
  }
}
