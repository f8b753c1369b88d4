package io.iotdbwal.resync;

import io.iotdbwal.change.Delete;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.tsfile.DataFileName;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Tells from the data files and the log whether a restart of IoTDB followed a crash. */
final class Restarts {
  private final RegionContext region;
  private final RegionState state;
  private final LogAtBoot logAtBoot;

  Restarts(RegionContext region, RegionState state, LogAtBoot logAtBoot) {
    this.region = region;
    this.state = state;
    this.logAtBoot = logAtBoot;
  }

  /**
   * Whether IoTDB was restarted after it had written to its data files what it may not have logged.
   * A clean shutdown logs everything.
   *
   * @param complete the baseline, or else the previous inventory
   */
  boolean mayHaveLostWrites(
      Inventory previous, Inventory complete, Scan scan, InventoryDiff latest, Checkpoint log)
      throws IOException {
    Inventory now = scan.inventory();
    if (!latest.hasRestarted() || latest.hasRecovered()) {
      return latest.hasRecovered();
    }
    boolean known = !previous.boot().equals(Boot.UNKNOWN);
    // Compaction hides whether a load or a recovery made a mark.
    if (known && latest.loaded.keySet().stream().anyMatch(DataFileName::isCompacted)) {
      return true;
    }
    // The log of a start in between has used the lost search indexes again.
    boolean twice = known && now.boot().count() > previous.boot().count() + 1;
    long logged =
        twice
            ? -1
            : Objects.requireNonNullElse(
                logAtBoot.index(now.boot(), log.generation()), log.index().last());
    InventoryDiff unproven = new InventoryDiff(complete, now);
    for (Map.Entry<DataFileName, DataFile> each : now.files().entrySet()) {
      DataFileName name = each.getKey();
      DataFile file = each.getValue();
      boolean unlogged = twice || file.replicated() || file.searchIndex() > logged;
      if (name.time() < now.boot().at()
          && ((unlogged && unproven.added.containsKey(name))
              || (region.tracksDeletes()
                  && unproven.hasOtherDeletions(name)
                  && !hasLoggedDeletes(scan, unproven, name, file)))) {
        return true;
      }
    }
    return false;
  }

  private boolean hasLoggedDeletes(Scan scan, InventoryDiff diff, DataFileName name, DataFile file)
      throws IOException {
    List<Delete> gained = scan.provenDeletes(region.disk(), diff, name);
    boolean stored = !diff.added.containsKey(name);
    return gained != null
        && !diff.loaded.containsKey(name)
        && gained.stream().allMatch(delete -> state.loggedDeletes.follows(delete, file, stored));
  }
}
