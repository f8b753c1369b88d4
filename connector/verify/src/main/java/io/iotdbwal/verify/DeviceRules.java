package io.iotdbwal.verify;

import io.iotdbwal.client.apply.Device;
import io.iotdbwal.client.apply.UnknownTagException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Says what it means that Kafka and SELECT disagree on a cell of one device. */
final class DeviceRules {
  private final Device device;
  private final ScopeRules scope;
  private final Evidence evidence;
  private final Publishing publishing;
  private final long firstKept;
  private final long expiredBefore;
  private final boolean staleReplica;

  /** Null if a delete cannot be matched. */
  private final @Nullable Map<Integer, DeviceDeletes> deletes;

  DeviceRules(Device device, ScopeRules scope, Evidence evidence, Expiry expiry) {
    this.device = device;
    this.scope = scope;
    this.evidence = evidence;
    publishing = evidence.check.publishing();
    firstKept = expiry.firstKept(device);
    expiredBefore = expiry.inClusterUnit(evidence.check.expiredBefore().apply(device));
    staleReplica =
        evidence.scans.stream().anyMatch(scan -> scan.weakReads || !scan.nodesDown.isEmpty());
    deletes = matchingDeletes(device, scope);
  }

  Device device() {
    return device;
  }

  ScopeRules scope() {
    return scope;
  }

  Map<Integer, DeviceDeletes> deletes() {
    return deletes == null ? Map.of() : deletes;
  }

  /** Why Kafka is meant to disagree with what SELECT returned, or null if it is not. */
  @Nullable Outcome leftOut(String field, long time, @Nullable Object selected) {
    if (time < firstKept || (selected == null && time < expiredBefore)) {
      return Outcome.EXPIRED;
    } else if (selected != null) {
      boolean nullified = publishing.nullifiesSpecialFloats() && Values.isSpecialFloat(selected);
      return nullified ? Outcome.NULLIFIED : null;
    } else if (publishing.skipsDeletes()) {
      return Outcome.SKIPPED_DELETE;
    }
    Scan.Series series = new Scan.Series(device, field);
    return evidence.scans.stream().anyMatch(scan -> scan.compressedBySdt.contains(series))
        ? Outcome.DROPPED_BY_SDT
        : null;
  }

  /** The kind of difference, or the doubt that keeps it from being one. */
  Outcome difference(String field, long time, Cell cell, @Nullable Object selected) {
    Outcome doubt = doubt(field, time, cell, selected);
    if (doubt != null) {
      return doubt;
    } else if (staleReplica) {
      return Outcome.STALE_REPLICA;
    } else if (selected == null) {
      return Outcome.EXTRA;
    }
    return cell.writes().isEmpty() ? Outcome.MISSING : Outcome.CHANGED;
  }

  private @Nullable Outcome doubt(String field, long time, Cell cell, @Nullable Object selected) {
    if (deletes == null) {
      return Outcome.UNKNOWN_TAG;
    } else if (selected == null) {
      return scope.trimmed() && publishing.keysByDevice() && !isVouchedFor(time)
          ? Outcome.DELETE_NOT_RETAINED
          : null;
    } else if (!cell.writes().isEmpty()) {
      return cell.writes().stream().anyMatch(write -> Values.same(selected, write.value()))
          ? Outcome.SEVERAL_ORIGINS
          : null;
    } else if (scope.trimmed() && !isVouchedFor(time) && !isClearedInAllRegions(field, time)) {
      return Outcome.NOT_RETAINED;
    }
    String table = device.table();
    return table != null
            && table.contains(".")
            && deletes.keySet().stream().anyMatch(sender -> isDeleted(sender, field, time))
        ? Outcome.DOTTED_TABLE
        : null;
  }

  private boolean isVouchedFor(long time) {
    Long retainedFrom = evidence.check.retainedFrom();
    return retainedFrom != null && time >= retainedFrom;
  }

  /** What IoTDB has now was then published after that delete, and so Kafka still has it too. */
  private boolean isClearedInAllRegions(String field, long time) {
    return !publishing.keysByDevice()
        && !scope.regions().isEmpty()
        && scope.regions().stream().allMatch(sender -> isDeleted(sender, field, time));
  }

  private boolean isDeleted(int sender, String field, long time) {
    DeviceDeletes ofSender = deletes().get(sender);
    return ofSender != null && ofSender.last(field, time) != null;
  }

  private static @Nullable Map<Integer, DeviceDeletes> matchingDeletes(
      Device device, ScopeRules scope) {
    try {
      return scope.deletes().of(device, scope.tagOrder());
    } catch (UnknownTagException e) {
      return null;
    }
  }
}
