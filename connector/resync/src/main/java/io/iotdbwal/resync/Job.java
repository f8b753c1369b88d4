package io.iotdbwal.resync;

import io.iotdbwal.source.Notification.Cause;
import io.iotdbwal.source.Notification.Clear;
import io.iotdbwal.source.ResyncReason;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * One open resync of a region.
 *
 * @param planned false until the files were compared with the inventory. Only a request has a scope
 *     before that
 * @param gaps the ids of the gaps that it repairs
 * @param clears whether a request asks for a clear of the whole range
 * @param closes the ids of the {@link Unrepaired} entries that it takes over
 * @param awaits the TsFiles that must be sealed before it begins
 * @param progress as far as the stored offset confirms it
 */
record Job(
    String id,
    ResyncReason reason,
    List<Cause> causes,
    boolean planned,
    Scope scope,
    List<String> gaps,
    boolean clears,
    List<String> closes,
    Set<String> awaits,
    Progress progress) {

  /** Keeps the stored state and each notification small. The latest ids are kept. */
  private static final int MAX_GAPS = 1000;

  static Job of(ResyncReason reason, Cause cause, Scope scope, Set<String> awaits) {
    return new Job(
        newId(),
        reason,
        List.of(cause),
        true,
        scope,
        List.of(),
        false,
        List.of(),
        awaits,
        Progress.NONE);
  }

  static Job repair() {
    return blank(newId(), ResyncReason.REPAIR, List.of(), Scope.NOTHING, false);
  }

  static Job request(ResyncRequest request) {
    return blank(
        request.id(),
        ResyncReason.REQUEST,
        List.of(Cause.REQUEST),
        Scope.NOTHING.over(request.range()),
        request.clear());
  }

  private static Job blank(
      String id, ResyncReason reason, List<Cause> causes, Scope scope, boolean clears) {
    return new Job(
        id, reason, causes, false, scope, List.of(), clears, List.of(), Set.of(), Progress.NONE);
  }

  static String newId() {
    return UUID.randomUUID().toString();
  }

  static List<String> joinGaps(List<String> earlier, List<String> later) {
    List<String> all = Stream.concat(earlier.stream(), later.stream()).distinct().toList();
    return List.copyOf(all.subList(Math.max(0, all.size() - MAX_GAPS), all.size()));
  }

  Job alsoFor(Cause cause, List<String> moreGaps) {
    List<Cause> all = Stream.concat(causes.stream(), Stream.of(cause)).distinct().toList();
    return new Job(
        id,
        reason,
        all,
        planned,
        scope,
        joinGaps(gaps, moreGaps),
        clears,
        closes,
        awaits,
        progress);
  }

  /** The same job, which must be compared with the inventory again. */
  Job unplanned() {
    return new Job(id, reason, causes, false, scope, gaps, clears, closes, awaits, progress);
  }

  /** This job, doing the work of another of the same reason too. */
  Job plus(Job other) {
    List<Cause> all = Stream.concat(causes.stream(), other.causes.stream()).distinct().toList();
    return new Job(
        id, reason, all, planned, scope.plus(other.scope), gaps, clears, closes, awaits, progress);
  }

  Job closing(Unrepaired entry) {
    List<String> all = Stream.concat(closes.stream(), Stream.of(entry.id())).toList();
    return new Job(
        id,
        reason,
        causes,
        planned,
        scope,
        joinGaps(gaps, entry.gaps()),
        clears,
        all,
        awaits,
        progress);
  }

  Job plannedAs(Scope found, Set<String> unsealed) {
    return new Job(id, reason, causes, true, found, gaps, clears, closes, unsealed, progress);
  }

  Job at(Progress reached) {
    return new Job(id, reason, causes, planned, scope, gaps, clears, closes, awaits, reached);
  }

  /** Which deletes go before this job's rows, under today's settings. */
  Clear clear(RegionContext region) {
    if (reason == ResyncReason.INITIAL
        || reason == ResyncReason.LOAD
        || region.settings().whyNoClear() != null) {
      return Clear.NONE;
    }
    if (!clears && !region.settings().clearsAlways()) {
      return Clear.PROVEN_DELETES;
    }
    return region.filtersDevices() ? Clear.KNOWN_DEVICES : Clear.WHOLE_RANGE;
  }
}
