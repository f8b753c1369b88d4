package io.iotdbwal.resync;

import io.iotdbwal.change.Delete;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Digests of the deletes that the log has shown, to tell them from those it has not. */
final class LoggedDeletes {
  /** One statement can name this many devices. The oldest are forgotten first. */
  private static final int MAX_DELETES = 100_000;

  private static final int MAX_EARLIER = 1000;

  /** For a delete that is known only from a deletion file, or from long ago. */
  private static final long NEVER = -1;

  /** The number of the scan that had last begun when each was logged. */
  private final Map<Long, Long> scans = new LinkedHashMap<>();

  /** Those that were logged since the state was stored. */
  private final List<Long> latest = new ArrayList<>();

  private final Runnable changed;

  /** Deletes that were logged before this scan began are in the stored inventory. */
  private long storedScan;

  /**
   * What a restart needs.
   *
   * @param recent those that were logged since the stored inventory
   * @param earlier the latest others, which a flush or a compaction may still write
   */
  record Stored(List<Long> recent, List<Long> earlier) {
    static final Stored NONE = new Stored(List.of(), List.of());
  }

  LoggedDeletes(Stored stored, Runnable changed) {
    this.changed = changed;
    stored.earlier().forEach(digest -> scans.put(digest, NEVER));
    stored.recent().forEach(digest -> scans.put(digest, 0L));
  }

  void noteLogged(Delete delete, long latestScan) {
    noteLogged(Json.digest(delete), latestScan);
  }

  void noteLogged(long digest, long latestScan) {
    put(digest, latestScan);
    if (latest.size() < MAX_DELETES) {
      latest.add(digest);
    }
  }

  List<Long> latest() {
    return Collections.unmodifiableList(latest);
  }

  /** Called once {@link #stored} is on disk. */
  void saved() {
    latest.clear();
  }

  /** Notes an entry of a deletion file that was dealt with, and that a compaction may copy. */
  void noteSeen(Delete delete) {
    long digest = Json.digest(delete);
    put(digest, scans.getOrDefault(digest, NEVER));
  }

  /**
   * Whether the log explains an entry that a scan found. The same statement can run twice and be
   * logged once, so it must have been logged since the scan before.
   *
   * @param inherited whether a flush or a compaction can have written the entry long after the
   *     statement ran
   */
  boolean explains(Delete entry, long scan, boolean inherited) {
    Long loggedAt = scans.get(Json.digest(entry));
    return loggedAt != null && (inherited || loggedAt >= scan - 1);
  }

  void inventoryStored(long scan) {
    if (scans.values().stream().anyMatch(each -> each >= storedScan && each < scan)) {
      changed.run();
    }
    storedScan = scan;
  }

  Stored stored() {
    List<Long> recent = new ArrayList<>();
    List<Long> earlier = new ArrayList<>();
    scans.forEach((digest, scan) -> (scan >= storedScan ? recent : earlier).add(digest));
    return new Stored(
        recent, earlier.subList(Math.max(0, earlier.size() - MAX_EARLIER), earlier.size()));
  }

  private void put(long digest, long scan) {
    scans.remove(digest);
    scans.put(digest, scan);
    if (scans.size() > MAX_DELETES) {
      scans.remove(scans.keySet().iterator().next());
    }
  }
}
