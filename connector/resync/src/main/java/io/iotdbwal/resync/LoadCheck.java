package io.iotdbwal.resync;

import io.iotdbwal.source.Notification.Cause;
import io.iotdbwal.source.ResyncReason;
import io.iotdbwal.tsfile.DataFileName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Turns loaded files into jobs, or into reports. */
final class LoadCheck {
  private final RegionContext region;
  private final RegionState state;
  private final LogLag lag;
  private final List<Pending> pending = new ArrayList<>();

  /** What one scan found, while it waits for the log. */
  private record Pending(Scan scan, LogLag.Wait lag, Map<DataFileName, DataFile> files) {}

  LoadCheck(RegionContext region, RegionState state, LogLag lag) {
    this.region = region;
    this.state = state;
    this.lag = lag;
  }

  boolean isPendingThrough(long scan) {
    return pending.stream().anyMatch(each -> each.scan().number() <= scan);
  }

  void examine(Scan scan, InventoryDiff diff) {
    Map<DataFileName, DataFile> files = published(diff.loaded);
    if (!files.isEmpty()) {
      pending.add(new Pending(scan, lag.await(), files));
    }
  }

  /** The first inventory's loads are history, but a memtable that is older than one may be open. */
  void examineFirst(Scan scan) {
    Map<DataFileName, DataFile> files = new HashMap<>();
    for (DataFileName memtable : scan.listing().unsealed().keySet()) {
      scan.inventory()
          .files()
          .forEach(
              (name, file) -> {
                if (!file.marks().isEmpty()
                    && name.partition() == memtable.partition()
                    && !name.sequence()
                    && DataFileName.RANK.compare(memtable, name) < 0) {
                  files.put(name, file);
                }
              });
    }
    if (!published(files).isEmpty()) {
      addSecondPass(scan, published(files));
    }
  }

  /** {@code logged} says whether the log has shown all that a scan saw. */
  void resolve(LogEnd log, Predicate<Scan> logged) {
    for (Pending load : List.copyOf(pending)) {
      if (load.lag().isOverIfQuiet(log)) {
        pending.remove(0);
        resolve(load, logged.test(load.scan()));
      }
    }
  }

  private void resolve(Pending load, boolean logged) {
    Job job = jobFor(load.files());
    if (!region.settings().repairs()) {
      long loads = load.files().values().stream().map(DataFile::marks).distinct().count();
      state.jobs.report(
          job, loads, "A TsFile was loaded. Its rows are in no log, and are not sent");
      return;
    }
    state.jobs.add(job);
    if (!logged || !memtablesBeside(load.scan(), load.files()).isEmpty()) {
      addSecondPass(load.scan(), load.files());
    }
  }

  /**
   * A write loses to a load if its memtable is older. It can still follow the load in Kafka: if it
   * came later, or if the log lags.
   */
  private void addSecondPass(Scan scan, Map<DataFileName, DataFile> files) {
    state.jobs.add(jobFor(files).awaiting(memtablesBeside(scan, files)));
  }

  private Map<DataFileName, DataFile> published(Map<DataFileName, DataFile> loaded) {
    Map<DataFileName, DataFile> files = new HashMap<>(loaded);
    files
        .values()
        .removeIf(
            file ->
                file.span() == null
                    || !region.settings().filters().inserts()
                    || (region.isTableModel()
                        && file.tables().stream().noneMatch(region::publishesTable)));
    return files;
  }

  private static Job jobFor(Map<DataFileName, DataFile> files) {
    return Job.of(ResyncReason.LOAD, Cause.LOAD, Scope.ofFiles(files.values()));
  }

  private static Set<String> memtablesBeside(Scan scan, Map<DataFileName, DataFile> files) {
    Set<Long> partitions =
        files.keySet().stream().map(DataFileName::partition).collect(Collectors.toSet());
    return scan.listing().unsealed().keySet().stream()
        .filter(name -> partitions.contains(name.partition()))
        .map(DataFileName::toString)
        .collect(Collectors.toSet());
  }
}
