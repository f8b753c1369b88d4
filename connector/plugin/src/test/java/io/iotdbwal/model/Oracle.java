package io.iotdbwal.model;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.model.Judgement.Count;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Accounts for every logged change, from nothing but what consumers and operators can see. */
final class Oracle {
  private final History history;
  private final Judgement judgement = new Judgement();
  private final Deliveries deliveries;
  private final List<LoggedChange> changes;
  private final List<Report> gaps;
  private final List<Report> possibleLosses;
  private final Map<String, JsonNode> lastOffsets = new HashMap<>();

  private Oracle(History history) {
    this.history = history;
    deliveries = new Deliveries(history, judgement);
    changes =
        history.changes().stream()
            .filter(each -> each.kind() != LoggedChange.Kind.DELETE_AGAIN)
            .toList();
    List<Report> reports =
        history.branches().stream()
            .flatMap(branch -> Reports.of(branch, deliveries::logged).stream())
            .toList();
    gaps = reports.stream().filter(Report::isGap).toList();
    possibleLosses = reports.stream().filter(report -> !report.isGap()).toList();
  }

  static Judgement judge(History history) {
    return new Oracle(history).judge();
  }

  private Judgement judge() {
    checkOffsets();
    for (LoggedChange change : changes) {
      Count fate = fate(change);
      judgement.count(fate);
      if (fate == Count.DELIVERED) {
        checkDelivered(change);
      } else if (fate == Count.UNACCOUNTED) {
        judgement.find(isStillAhead(change) ? Violation.STALL : Violation.SILENT_LOSS, change);
      } else if (!history.harmed()) {
        judgement.find(Violation.GAP_WITHOUT_HARM, change + " is " + fate);
      }
    }
    gaps.forEach(this::checkGap);
    if (!history.harmed()) {
      judgement.count(Count.UNHARMED_RUNS);
    }
    if (!history.leftOpen().isEmpty()) {
      judgement.find(Violation.LEAK, history.leftOpen());
    }
    return judgement;
  }

  private Count fate(LoggedChange change) {
    if (isDelivered(change)) {
      return Count.DELIVERED;
    } else if (change.isCut()) {
      return Count.CUT_UNPUBLISHED;
    } else if (gaps.stream().anyMatch(gap -> gap.covers(change))) {
      return Count.IN_GAP;
    } else if (possibleLosses.stream().anyMatch(report -> report.covers(change))) {
      return Count.POSSIBLE_LOSS;
    } else if (isUnseen(change.generation())) {
      return Count.GENERATION_UNSEEN;
    } else if (change.generation().untraceable) {
      return Count.GENERATION_UNTRACEABLE;
    } else if (isEmptiedUnindexed(change)) {
      return Count.EMPTIED_UNINDEXED;
    }
    return Count.UNACCOUNTED;
  }

  private boolean isDelivered(LoggedChange change) {
    return deliveries.of(change) != null;
  }

  private boolean isUnseen(Generation generation) {
    return !generation.seen
        && changes.stream().noneMatch(each -> each.generation() == generation && isDelivered(each));
  }

  /** An emptied file looks like one that a restart left, unless the indexes tell otherwise. */
  private boolean isEmptiedUnindexed(LoggedChange change) {
    return change.file().emptied
        && !change.file().hasIndexedEntry()
        && changes.stream()
            .filter(each -> each.generation() == change.generation() && each.id() < change.id())
            .noneMatch(each -> each.searchIndex() < 0 && isDelivered(each));
  }

  private boolean isStillAhead(LoggedChange change) {
    JsonNode offset = lastOffsets.get(change.generation().region);
    return !change.generation().isRemoved()
        && (offset == null
            || offset.get("removed").asLong() != 0
            || !change.place().isBefore(Place.of(offset)));
  }

  private void checkDelivered(LoggedChange change) {
    long caughtUpAt = history.caughtUpAt();
    if (change.loggedAt() <= caughtUpAt && deliveries.of(change).sentAt() > caughtUpAt) {
      judgement.find(Violation.STALL, change + " came only after a further write");
    }
    if (!change.isCut()) {
      return;
    }
    LogFile file = change.file();
    boolean cutInTheSlot = history.setup().hasSlot() && file.seen && !file.replacedByCopy;
    if (gaps.stream()
        .anyMatch(gap -> gap.covers(change) && Report.mayHaveCause(gap.message(), "rewound"))) {
      judgement.count(Count.REWIND_REPORTED);
    } else if ((file.seenSinceRepair || cutInTheSlot) && isRemembered(change)) {
      judgement.find(Violation.SILENT_REWIND, change);
    } else {
      judgement.count(Count.REWIND_UNSEEN);
    }
  }

  /** Whether the slot or a stored offset shows that the change was sent. */
  private boolean isRemembered(LoggedChange change) {
    List<Message> stored = history.branches().get(history.branches().size() - 1).messages();
    return history.epochsKept()
        || (!change.generation().untraceable
            && stored.stream().anyMatch(each -> each.isData() && each.id() == change.id()));
  }

  /** A gap is needless if Kafka and IoTDB agree on every change in its range. */
  private void checkGap(Report gap) {
    judgement.count(Count.GAP_EVENTS);
    if (changes.stream().filter(gap::covers).allMatch(each -> isDelivered(each) != each.isCut())) {
      judgement.count(Count.NEEDLESS_GAP_EVENTS);
    }
    if (!history.harmed()) {
      judgement.find(Violation.GAP_WITHOUT_HARM, gap.message().value());
    }
  }

  /** The last branch is the one whose offsets are stored. */
  private void checkOffsets() {
    Map<String, Long> skipped = new HashMap<>();
    for (Message message : history.branches().get(history.branches().size() - 1).messages()) {
      long files = message.isGap() ? message.value().get("skipped_files").asLong() : 0;
      if (message.offset().path("file_gap").asLong()
          != skipped.merge(message.region(), files, Long::sum)) {
        judgement.find(Violation.MISCOUNT, message.offset());
      }
      lastOffsets.put(message.region(), message.offset());
    }
  }
}
