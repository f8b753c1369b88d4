package io.iotdbwal.resync;

import io.iotdbwal.source.Notification.Cause;
import io.iotdbwal.source.Notification.Clear;
import io.iotdbwal.source.ResyncReason;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One open resync of a region.
 *
 * @param planned false until the files were compared with the baseline, which adds to the scope
 * @param awaits null, or the TsFiles that must be sealed and logged before it begins
 * @param progress as far as the stored offset confirms it
 */
record Job(
    String id,
    ResyncReason reason,
    Purpose purpose,
    boolean planned,
    Scope scope,
    @Nullable Set<String> awaits,
    Progress progress) {

  static Job of(ResyncReason reason, Cause cause, Scope scope) {
    return new Job(newId(), reason, Purpose.of(cause, List.of()), true, scope, null, Progress.NONE);
  }

  /** For a loss whose extent only a new inventory can show. */
  static Job repair(Cause cause, List<String> gaps) {
    return new Job(
        newId(),
        ResyncReason.REPAIR,
        Purpose.of(cause, gaps),
        false,
        Scope.NOTHING,
        null,
        Progress.NONE);
  }

  /** For a damaged state or inventory, after which anything may be missing. */
  static Job repairOfEverything() {
    return repair(Cause.GAP, List.of()).plus(of(ResyncReason.REPAIR, Cause.GAP, Scope.EVERYTHING));
  }

  static Job request(ResyncRequest request) {
    Purpose purpose = new Purpose(List.of(Cause.REQUEST), List.of(), request.clear(), List.of());
    Scope scope = Scope.NOTHING.over(request.range());
    return new Job(request.id(), ResyncReason.REQUEST, purpose, false, scope, null, Progress.NONE);
  }

  static String newId() {
    return UUID.randomUUID().toString();
  }

  List<String> gaps() {
    return purpose.gaps();
  }

  boolean isWaiting() {
    return awaits != null;
  }

  /** This job, doing the work of another of the same reason too. */
  Job plus(Job other) {
    Scope both = scope.plus(other.scope);
    return new Job(
        id, reason, purpose.plus(other.purpose), planned && other.planned, both, awaits, progress);
  }

  Job with(Purpose other) {
    return new Job(id, reason, other, planned, scope, awaits, progress);
  }

  Job plannedAs(Scope found) {
    return new Job(id, reason, purpose, true, found, awaits, progress);
  }

  Job awaiting(@Nullable Set<String> unsealed) {
    return new Job(id, reason, purpose, planned, scope, unsealed, progress);
  }

  Job at(Progress reached) {
    return new Job(id, reason, purpose, planned, scope, awaits, reached);
  }

  /** Whether its clear must leave alone what a TTL can have expired. */
  boolean sparesExpired(RegionContext region) {
    return !purpose.clears() && !region.settings().clearsAlways() && clear(region) != Clear.NONE;
  }

  /** The most that goes before this job's rows, under today's settings. A TTL can make it less. */
  Clear clear(RegionContext region) {
    if (reason == ResyncReason.LOAD || region.settings().whyNoClear() != null) {
      return Clear.NONE;
    }
    // A new connector cannot tell whether another owner has published the region.
    if (reason == ResyncReason.INITIAL && !region.settings().hasOwners()) {
      return scope.deletes().isEmpty() ? Clear.NONE : Clear.PROVEN_DELETES;
    }
    if (!purpose.clears() && !region.settings().clearsAlways() && region.task().readings == null) {
      return Clear.PROVEN_DELETES;
    }
    return region.filtersDevices() ? Clear.KNOWN_DEVICES : Clear.WHOLE_RANGE;
  }
}
