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

  private static final long NO_INDEX = -1;

  private final Map<Long, Logged> deletes = new LinkedHashMap<>();

  /** Those that were logged since the state was stored. */
  private final List<Long> latest = new ArrayList<>();

  private final Runnable changed;

  /** Deletes that were logged before this scan began are in the stored inventory. */
  private long storedScan;

  /**
   * When a delete was last logged.
   *
   * @param scan the number of the scan that had last begun
   * @param index the search index that the log had reached, which a restart forgets
   */
  private record Logged(long scan, long index) {
    /** For a delete that is known only from a deletion file, or from long ago. */
    static final Logged NEVER = new Logged(-1, NO_INDEX);

    static final Logged BEFORE_START = new Logged(0, NO_INDEX);
  }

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
    stored.earlier().forEach(digest -> deletes.put(digest, Logged.NEVER));
    stored.recent().forEach(digest -> deletes.put(digest, Logged.BEFORE_START));
  }

  void noteLogged(Delete delete, long latestScan, long index) {
    noteLatest(Json.digest(delete), new Logged(latestScan, index));
  }

  void noteLoggedBeforeStart(long digest) {
    noteLatest(digest, Logged.BEFORE_START);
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
    put(digest, deletes.getOrDefault(digest, Logged.NEVER));
  }

  /**
   * Whether the log explains an entry that a scan found. The same statement can run twice and be
   * logged once, so it must have been logged since the scan before.
   *
   * @param inherited whether a flush or a compaction can have written the entry long after the
   *     statement ran
   */
  boolean explains(Delete entry, long scan, boolean inherited) {
    Logged logged = deletes.get(Json.digest(entry));
    return logged != null && (inherited || logged.scan() >= scan - 1);
  }

  /**
   * Whether the log has an entry of a file's deletions after all of the file's rows. It then does
   * not matter if the same statement ran again and was lost.
   *
   * @param stored whether the stored inventory has the file
   */
  boolean follows(Delete entry, DataFile file, boolean stored) {
    Logged logged = deletes.getOrDefault(Json.digest(entry), Logged.NEVER);
    return logged.scan() >= storedScan
        && (logged.index() == NO_INDEX ? stored : logged.index() >= file.searchIndex());
  }

  void inventoryStored(long scan) {
    if (deletes.values().stream()
        .anyMatch(each -> each.scan() >= storedScan && each.scan() < scan)) {
      changed.run();
    }
    storedScan = scan;
  }

  Stored stored() {
    List<Long> recent = new ArrayList<>();
    List<Long> earlier = new ArrayList<>();
    deletes.forEach(
        (digest, logged) -> (logged.scan() >= storedScan ? recent : earlier).add(digest));
    return new Stored(
        recent, earlier.subList(Math.max(0, earlier.size() - MAX_EARLIER), earlier.size()));
  }

  private void noteLatest(long digest, Logged logged) {
    put(digest, logged);
    if (latest.size() < MAX_DELETES) {
      latest.add(digest);
    }
  }

  private void put(long digest, Logged logged) {
    deletes.remove(digest);
    deletes.put(digest, logged);
    if (deletes.size() > MAX_DELETES) {
      deletes.remove(deletes.keySet().iterator().next());
    }
  }
}
