package io.iotdbwal.model;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.model.Kafka.Branch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntPredicate;

/** Reads the reports of one region in one branch, as docs/gaps.md tells an operator to. */
final class Reports {
  private static final int ID_EPOCH = 3;

  /** By epoch, the generations that its data records came from. */
  private final NavigableMap<Long, NavigableSet<Integer>> published = new TreeMap<>();

  /** The epochs that a rewind may have ended, so that the next is of the same generation. */
  private final NavigableSet<Long> rewound = new TreeSet<>();

  private JsonNode lastOffset;

  private Reports() {}

  /** The reports that no later branch has. {@code logged} gives null for an invented record. */
  static List<Report> of(Branch branch, Function<Message, LoggedChange> logged) {
    Map<String, Reports> regions = new HashMap<>();
    List<Report> reports = new ArrayList<>();
    for (int i = 0; i < branch.messages().size(); i++) {
      Message message = branch.messages().get(i);
      if (!message.region().isEmpty()) {
        Reports region = regions.computeIfAbsent(message.region(), name -> new Reports());
        List<Report> found = region.read(message, message.isData() ? logged.apply(message) : null);
        reports.addAll(i < branch.shared() ? List.of() : found);
      }
    }
    return reports;
  }

  private List<Report> read(Message message, LoggedChange change) {
    if (change != null) {
      published
          .computeIfAbsent(message.epoch(), epoch -> new TreeSet<>())
          .add(change.generation().number);
    }
    List<Report> found = possibleLoss(message);
    if (message.isGap()) {
      found.add(gap(message));
    }
    lastOffset = message.offset();
    return found;
  }

  /** From the position in the id through the last file's details, but not past the event's end. */
  private Report gap(Message message) {
    List<String> id = List.of(message.value().get("id").asText().split("/", -1));
    List<Long> first = id.subList(ID_EPOCH, id.size()).stream().map(Long::valueOf).toList();
    long epoch = first.get(0);
    JsonNode end = message.value().get("end");
    // The slot keeps a rewind's epoch even if its event was aborted, and the file then evicted.
    boolean keptEpoch =
        end.get("epoch").asLong() > epoch && !Report.mayHaveCause(message, "region_removed");
    if (keptEpoch || Report.mayHaveCause(message, "rewound")) {
      rewound.add(epoch);
    }
    JsonNode files = message.value().get("files");
    JsonNode last = files.get(files.size() - 1);
    long version = last.get("version").asLong();
    Place until;
    if (last.get("cause").asText().equals("region_removed")) {
      until = Place.END;
    } else if (last.get("to_entry").isNull()) {
      until = new Place(version + 1, 0, 0);
    } else {
      until = new Place(version, last.get("to_entry").asLong() + 1, 0);
    }
    if (end.get("epoch").asLong() <= epoch && Place.of(end).isBefore(until)) {
      until = Place.of(end);
    }
    Place from = new Place(first.get(1), first.get(2), first.get(3));
    return new Report(true, message, generationsOf(epoch), from, until);
  }

  /** Where the count of unproven files rises: the whole files between the two offsets. */
  private List<Report> possibleLoss(Message message) {
    JsonNode offset = message.offset();
    List<Report> reports = new ArrayList<>();
    if (offset.get("unproven_files").asLong() > before("unproven_files")) {
      Place from = new Place(before("file"), before("entry"), before("row"));
      long lastEpoch = offset.get("epoch").asLong();
      for (long epoch = before("epoch"); epoch <= lastEpoch; epoch++) {
        boolean ended = epoch < lastEpoch || offset.get("removed").asLong() != 0;
        Place until = ended ? Place.END : new Place(offset.get("file").asLong(), 0, 0);
        reports.add(new Report(false, message, generationsOf(epoch), from, until));
        from = Place.START;
      }
    }
    return reports;
  }

  private long before(String field) {
    return lastOffset == null ? 0 : lastOffset.get(field).asLong();
  }

  /** Asked only once the whole branch is read, since later records bound an epoch too. */
  private IntPredicate generationsOf(long epoch) {
    return generation -> canStandFor(epoch, generation);
  }

  /** An epoch with no data record lies between the generations of its neighbours. */
  private boolean canStandFor(long epoch, int generation) {
    if (published.containsKey(epoch)) {
      return published.get(epoch).contains(generation);
    }
    Long earlier = published.lowerKey(epoch);
    Long later = published.higherKey(epoch);
    return (earlier == null || inOrder(earlier, published.get(earlier).last(), epoch, generation))
        && (later == null || inOrder(epoch, generation, later, published.get(later).first()));
  }

  private boolean inOrder(long epoch, int generation, long laterEpoch, int laterGeneration) {
    return generation < laterGeneration
        || (generation == laterGeneration && !rewound.subSet(epoch, laterEpoch).isEmpty());
  }
}
