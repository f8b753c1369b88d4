package io.iotdbwal.connect.owner;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.CatalogFeed;
import io.iotdbwal.catalog.ReplicaSet;
import io.iotdbwal.catalog.Table;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.metrics.Registration;
import io.iotdbwal.connect.owner.RegionOwner.Role;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.Region;
import io.iotdbwal.replay.ReplayContext;
import io.iotdbwal.resync.Start;
import io.iotdbwal.slot.Slot;
import io.iotdbwal.source.RegionIdentity;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the owners of one task's share of the cluster's regions, on the task's thread. It also
 * follows those with no replica here, so that one which migrates in is known to have had an owner.
 */
public final class RegionOwners implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RegionOwners.class);

  /** A reading that is this much overdue leaves time for two changes of owner. */
  private static final long BREAK_MILLIS = 30_000;

  private final ConnectorConfig config;
  private final Slot slot;
  private final CatalogFeed feed;
  private final Time time;
  private final Predicate<Region> assigned;
  private final OwnedStarts starts;
  private final OwnerWaits waits;
  private final Map<Region, RegionOwner> owners = new HashMap<>();
  private final Map<Region, Registration> gauges = new ConcurrentHashMap<>();
  private final Set<Region> published = ConcurrentHashMap.newKeySet();

  /** A restart can still find these in the node's offset, so their records must stay. */
  private final Set<Region> local = new HashSet<>();

  private @Nullable Catalog reading;

  /**
   * Starts with no owner confirmed.
   *
   * @param assigned tests whether a region is this task's
   */
  public RegionOwners(
      ConnectorConfig config,
      Slot slot,
      CatalogFeed feed,
      ReplayContext replay,
      Predicate<Region> assigned) {
    this.config = config;
    this.slot = slot;
    this.feed = feed;
    this.time = replay.time();
    this.assigned = assigned;
    this.starts = new OwnedStarts(slot, replay);
    this.waits = new OwnerWaits(feed, time);
  }

  /** Takes a new reading, if there is one, and says so. */
  @SuppressWarnings("ReferenceEquality") // This is called for every poll, and a catalog is large.
  public boolean update() {
    waits.check();
    Catalog last = reading;
    Catalog now = feed.latest();
    if (now == null || now == last) {
      if (last != null && isBreak(last, time.wallMillis())) {
        published.forEach(region -> get(region).noteUnconfirmed());
      }
      return false;
    }
    reading = now;
    Set<Region> listed = see(now, last == null || isBreak(last, now.startedAt()));
    for (RegionOwner owner : List.copyOf(owners.values())) {
      Region region = owner.region();
      if (!listed.contains(region) && now.regions(region.isTableModel()) != null) {
        miss(owner, now);
      }
    }
    if (last == null && now.treeRegions() != null && now.tableRegions() != null) {
      deleteRecordsExcept(listed);
    }
    return true;
  }

  /** Takes the regions of which this node has, or had, a replica. */
  public void noteLocal(Collection<Region> regions) {
    local.addAll(regions);
  }

  /** Whether another node is known to publish the region. */
  public boolean isStandby(Region region) {
    RegionOwner owner = owners.get(region);
    return owner != null && owner.role() == Role.STANDBY;
  }

  /**
   * How a local region's stream begins, or null unless this node is confirmed as its owner.
   *
   * @param usual how it would begin without replicas
   */
  public @Nullable Start open(Region region, Start usual, boolean hasFolder) throws IOException {
    if (!config.publishes(region.database())) {
      new RegionOwner(region, slot).leaveOut();
      return usual;
    }
    RegionOwner owner = load(region);
    if (owner.role() != Role.ELECTED && owner.role() != Role.OWNER) {
      waits.note(region, hasFolder);
      return null;
    }
    waits.end(region);
    return starts.of(owner, usual);
  }

  /** Called once the stream that {@link #open} began is running, and again when it has ended. */
  public void notePublished(Region region, boolean now) {
    if (now && owners.containsKey(region)) {
      published.add(region);
    } else {
      published.remove(region);
    }
  }

  /** The regions whose streams must end now. */
  public List<Region> lost() {
    return published.stream().filter(region -> get(region).role() != Role.OWNER).toList();
  }

  /** For a region that {@link #open} gave a start. */
  public Tenure tenure(Region region) {
    RegionOwner owner = owners.get(region);
    return owner == null
        ? Tenure.NONE
        : new Tenure(() -> owner.ownership().term(), owner::isInService, owner::noteStored);
  }

  /** Unregisters the gauges. Any thread may call this. */
  @Override
  public void close() {
    gauges.values().forEach(Registration::close);
  }

  /** Returns all regions in the reading. */
  private Set<Region> see(Catalog now, boolean afterBreak) {
    Map<String, Set<String>> tables =
        now.tables().stream()
            .collect(
                Collectors.groupingBy(
                    Table::database, Collectors.mapping(Table::name, Collectors.toSet())));
    Set<Region> listed = new HashSet<>();
    for (ReplicaSet seen : now.visibleRegions()) {
      Region region = new Region(seen.region(), seen.database(), seen.regionId());
      listed.add(region);
      if (!assigned.test(region) || !config.publishes(region.database())) {
        continue;
      }
      try {
        RegionOwner owner = load(region);
        owner.see(seen, now, tables.getOrDefault(seen.database(), Set.of()), afterBreak);
        gauges.computeIfAbsent(region, none -> register(owner));
        endWaitOfStandby(owner);
      } catch (IOException e) {
        LOG.warn(
            "Cannot read the owner of region {}, retrying: {}",
            region,
            Text.quote(Text.describe(e)));
      }
    }
    return listed;
  }

  private void miss(RegionOwner owner, Catalog now) {
    Region region = owner.region();
    Optional.ofNullable(gauges.remove(region)).ifPresent(Registration::close);
    if (local.contains(region)) {
      owner.miss(now, waits.wasGoneBy(region, now.startedAt()));
      endWaitOfStandby(owner);
      return;
    }
    try {
      slot.owners().delete(region);
      owners.remove(region);
    } catch (IOException e) {
      LOG.debug("Cannot delete the record of region {}'s owner", region, e);
    }
  }

  private void endWaitOfStandby(RegionOwner owner) {
    if (owner.role() == Role.STANDBY) {
      waits.end(owner.region());
    }
  }

  /** Deletes what is left of regions that were dropped before this task started. */
  private void deleteRecordsExcept(Set<Region> listed) {
    try {
      for (Region region : slot.owners().regions()) {
        if (assigned.test(region) && !listed.contains(region) && !local.contains(region)) {
          slot.owners().delete(region);
        }
      }
    } catch (IOException e) {
      LOG.debug("Cannot delete the records of dropped regions' owners", e);
    }
  }

  private Registration register(RegionOwner owner) {
    Region region = owner.region();
    return Registration.ofOwnership(
        new RegionIdentity(config.name(), slot.node().cluster(), slot.node().id(), region, null),
        new OwnershipGauges(owner, slot.node().id(), feed, () -> published.contains(region)));
  }

  private boolean isBreak(Catalog last, long wallMillis) {
    return wallMillis - last.finishedAt() > config.catalogPollMillis() + BREAK_MILLIS;
  }

  private RegionOwner load(Region region) throws IOException {
    RegionOwner owner = owners.get(region);
    if (owner == null) {
      owner = new RegionOwner(region, slot);
      owners.put(region, owner);
    }
    return owner;
  }

  private RegionOwner get(Region region) {
    return Objects.requireNonNull(owners.get(region));
  }
}
