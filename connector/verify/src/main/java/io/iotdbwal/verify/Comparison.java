package io.iotdbwal.verify;

import io.iotdbwal.client.apply.Device;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One pass over the evidence, which gives each cell an outcome. */
final class Comparison implements RowStore.Visitor {
  private final Evidence evidence;
  private final Predicate<String> databases;
  private final Expiry expiry;
  private final int scans;
  private final Map<String, Findings> findings = new HashMap<>();
  private final Map<Scope, ScopeRules> scopes = new HashMap<>();
  private final Map<String, Cell> cells = new LinkedHashMap<>();
  private int confirmationsLeft;

  private @Nullable Target target;

  /** A bit for each reading that returned the row, or asked for it alone. */
  private int returned;

  /** The device whose rows are passing, and where its outcomes go. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Target(DeviceRules rules, Findings findings, long[] counts) {
    void count(Outcome outcome) {
      counts[outcome.index()]++;
    }
  }

  /** {@code confirmations} is the number of rows that may still be asked for one by one. */
  Comparison(Evidence evidence, Predicate<String> databases, long now, int confirmations) {
    this.evidence = evidence;
    this.databases = databases;
    expiry = new Expiry(evidence.scans, evidence.timeUnit, now);
    scans = evidence.scans.size();
    confirmationsLeft = confirmations;
  }

  /** By database. */
  Map<String, Findings> run(Progress progress) throws IOException {
    evidence.rows.visit(this, progress);
    if (scans > 1) {
      findWritesAfterTheRange(evidence.scans.get(scans - 2), evidence.lastScan());
    }
    return findings;
  }

  @Override
  public boolean beginDevice(Device device) {
    if (!databases.test(device.database())) {
      return false;
    }
    Scope scope = Scope.of(device);
    ScopeRules rules = scopes.computeIfAbsent(scope, key -> ScopeRules.of(key, evidence));
    Findings found = findings.computeIfAbsent(device.database(), Findings::new);
    target =
        new Target(new DeviceRules(device, rules, evidence, expiry), found, found.counts(scope));
    return true;
  }

  @Override
  public void returned(Reading reading) {
    returned |= 1 << reading.index();
  }

  @Override
  public void selected(Reading reading, String field, Object value) {
    cell(field).select(reading, value);
  }

  @Override
  public void logged(Stamp stamp, String field, Object value) {
    cell(field).insert(stamp, value);
  }

  @Override
  public void endRow(long time) {
    Target to = Objects.requireNonNull(target);
    for (Map.Entry<String, Cell> each : cells.entrySet()) {
      Cell cell = each.getValue();
      cell.delete(to.rules().deletes(), each.getKey(), time);
      judge(to, each.getKey(), time, cell);
      noteWrite(to, each.getKey(), time, cell);
    }
    cells.clear();
    returned = 0;
  }

  private Cell cell(String field) {
    Cell cell = cells.get(field);
    if (cell == null) {
      cell = new Cell(scans);
      cells.put(field, cell);
    }
    return cell;
  }

  private void judge(Target to, String field, long time, Cell cell) {
    Reading last = null;
    for (int index = 0; index < Reading.count(scans); index++) {
      Reading reading = Reading.ofIndex(index);
      if (isKnown(to, cell, reading)) {
        if (explains(cell, reading)) {
          countEqual(to, cell.selected(reading));
          return;
        }
        last = reading;
      }
    }
    if (last != null) {
      judgeMismatch(to, field, time, cell, cell.selected(last));
    } else if (!cell.writes().isEmpty()) {
      to.count(Outcome.NOT_READ);
    }
  }

  private static void countEqual(Target to, @Nullable Object selected) {
    if (selected != null) {
      to.count(selected == Values.Rounded.VALUE ? Outcome.PRESENT : Outcome.EQUAL);
    }
  }

  private void judgeMismatch(
      Target to, String field, long time, Cell cell, @Nullable Object selected) {
    Outcome leftOut = to.rules().leftOut(field, time, selected);
    if (leftOut != null || to.rules().scope().topicNotRead()) {
      to.count(leftOut == null ? Outcome.TOPIC_NOT_READ : leftOut);
      return;
    }
    Outcome outcome = to.rules().difference(field, time, cell, selected);
    boolean different = outcome.kind() == Outcome.Kind.DIFFERENT;
    boolean stable = isStable(to, cell);
    if (different && needsConfirmation(to, cell)) {
      if (askAlone(to, time)) {
        stable = false;
      } else {
        outcome = Outcome.UNCONFIRMED;
      }
    }
    if (!stable) {
      to.findings().hasUnstable = true;
      to.count(different ? Outcome.UNSETTLED : outcome);
      return;
    }
    to.findings().hasStable = true;
    to.count(outcome);
    if (different) {
      report(to, outcome, field, time, cell, selected);
    }
  }

  /**
   * Whether the last two scans gave the same, and no record has changed the cell since. After a
   * handover between them, the old owner's heartbeats prove nothing.
   */
  private boolean isStable(Target to, Cell cell) {
    return hasTwoScans(to, cell)
        && isUnchangedSince(scans - 1, cell)
        && !to.rules().scope().handedOver();
  }

  /**
   * A scan can return an overwritten value where a query for the row's time alone does not. A cell
   * that is changing will be equal by the next scan, and needs no such query.
   */
  private boolean needsConfirmation(Target to, Cell cell) {
    if (cell.writes().isEmpty()
        || !has(returned, new Reading(scans, false))
        || cell.changedSince(scans)) {
      return false;
    }
    for (int scan = scans; scan > 1; scan--) {
      if (isKnown(to, cell, new Reading(scan, true))
          && (scan >= scans - 1 || isUnchangedSince(scan, cell))) {
        return false;
      }
    }
    return true;
  }

  private boolean isUnchangedSince(int scan, Cell cell) {
    return !cell.changedSince(scan) && !differsFromLastScan(scan, cell);
  }

  /** Returns false if too many rows have been asked for. */
  private boolean askAlone(Target to, long time) {
    Findings.Row row = new Findings.Row(to.rules().device(), time);
    if (confirmationsLeft > 0 && to.findings().toConfirm.add(row)) {
      confirmationsLeft--;
    }
    return to.findings().toConfirm.contains(row);
  }

  private void report(
      Target to, Outcome outcome, String field, long time, Cell cell, @Nullable Object selected) {
    Findings found = to.findings();
    if (cell.writes().isEmpty()) {
      found.needsRepair(null, time);
    }
    for (Cell.Write write : cell.writes()) {
      found.needsRepair(evidence.origins.get(write.stamp().origin()), time);
    }
    if (found.wantsExample() && outcome != Outcome.UNCONFIRMED) {
      found.addExample(
          new Report.Difference(
              outcome,
              to.rules().device(),
              time,
              field,
              selected == null ? null : Values.show(selected),
              cell.writes().isEmpty() ? null : Values.show(cell.writes().get(0).value())));
    }
  }

  /** Writes between the scans show whether IoTDB holds changes back from its log. */
  private void noteWrite(Target to, String field, long time, Cell cell) {
    if (hasTwoScans(to, cell)
        && differsFromLastScan(scans - 1, cell)
        && !to.rules().scope().topicNotRead()) {
      Reading last = new Reading(scans, false);
      if (to.rules().leftOut(field, time, cell.selected(last)) == null) {
        to.findings().written = true;
        to.findings().lagging |= !explains(cell, last);
      }
    }
  }

  private void findWritesAfterTheRange(Scan before, Scan last) {
    last.newest.forEach(
        (device, time) -> {
          Findings found = findings.get(device.database());
          if (found != null && time > before.newest.getOrDefault(device, Long.MIN_VALUE)) {
            found.written = true;
            found.lagging |= evidence.newest.getOrDefault(device, Long.MIN_VALUE) < time;
          }
        });
  }

  private boolean explains(Cell cell, Reading reading) {
    return cell.endsAs(reading)
        || (reading.scan() >= evidence.firstTrustedScan && cell.passedThrough(reading));
  }

  private boolean hasTwoScans(Target to, Cell cell) {
    return scans > 1
        && isKnown(to, cell, new Reading(scans, false))
        && isKnown(to, cell, new Reading(scans - 1, false));
  }

  private boolean differsFromLastScan(int scan, Cell cell) {
    return !Values.unchanged(
        cell.selected(new Reading(scan, false)), cell.selected(new Reading(scans, false)));
  }

  /**
   * Whether a reading tells if a cell has a value. A row can take several queries, so a scan that
   * broke off tells nothing of the cells that it did not return.
   */
  private boolean isKnown(Target to, Cell cell, Reading reading) {
    return cell.selected(reading) != null
        || (has(to.rules().scope().completeScans(), new Reading(reading.scan(), false))
            && (!reading.single() || has(returned, reading)));
  }

  private static boolean has(int readings, Reading reading) {
    return (readings & (1 << reading.index())) != 0;
  }
}
