package io.iotdbwal.model;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.model.Kafka.Branch;
import io.iotdbwal.testing.Entries;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Matches the data records with what was logged, and checks their content and order. */
final class Deliveries {
  private final Map<Long, List<LoggedChange>> byId;
  private final Judgement judgement;

  /** By change id, the first record that consumers can read. */
  private final Map<Long, Message> first = new LinkedHashMap<>();

  Deliveries(History history, Judgement judgement) {
    this.byId = history.changes().stream().collect(Collectors.groupingBy(LoggedChange::id));
    this.judgement = judgement;
    Set<Message> readable = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Branch branch : history.branches()) {
      checkOrder(branch);
      readable.addAll(branch.messages());
    }
    List<Message> data = history.sent().stream().filter(Message::isData).toList();
    for (Message message : data) {
      if (logged(message) == null) {
        judgement.find(Violation.INVENTED, message.value());
      } else if (readable.contains(message)) {
        first.putIfAbsent(message.id(), message);
      }
    }
    checkFirstDeliveries(history.epochsKept());
  }

  /** The change that a data record is, or null if none was logged so. */
  LoggedChange logged(Message message) {
    return byId.getOrDefault(message.id(), List.of()).stream()
        .filter(change -> matches(change, message))
        .findFirst()
        .orElse(null);
  }

  /** The first record of a change, or null if consumers have none. */
  Message of(LoggedChange change) {
    return first.get(change.id());
  }

  private static boolean matches(LoggedChange change, Message message) {
    JsonNode value = message.value();
    boolean row = change.kind() == LoggedChange.Kind.ROW;
    return value.get("op").asText().equals(row ? "insert" : "delete")
        && value.at(row ? "/values/s1" : "/delete/0/to").asLong() == change.id()
        && value.path("delete").size() == (row ? 0 : 1)
        && message.region().equals(change.generation().region)
        && Place.of(message.source()).equals(change.place())
        && message.source().get("search_index").asLong(Entries.NO_INDEX) == change.searchIndex();
  }

  /** Within a branch, even at-least-once delivery neither repeats nor goes back. */
  private void checkOrder(Branch branch) {
    Set<LoggedChange> seen = new HashSet<>();
    Map<String, Message> latest = new HashMap<>();
    for (Message message : branch.messages()) {
      LoggedChange change = message.isData() ? logged(message) : null;
      if (change == null) {
        continue;
      }
      Message before = latest.put(message.region(), message);
      if (!seen.add(change)) {
        judgement.find(Violation.DUPLICATE, change);
      } else if (before != null && (!message.isAfter(before) || message.id() < before.id())) {
        judgement.find(Violation.DISORDER, change + " follows " + logged(before));
      }
    }
  }

  /**
   * Append-only consumers drop a record whose position they have seen, and deletes are ordered by
   * position. So a change's first record must lie above all earlier ones.
   */
  private void checkFirstDeliveries(boolean epochsKept) {
    Map<String, Message> highest = new HashMap<>();
    for (Message message : first.values()) {
      Message before = highest.get(message.region());
      if (before == null || message.isAfter(before)) {
        highest.put(message.region(), message);
      } else if (epochsKept) {
        judgement.find(Violation.POSITION_WENT_BACK, logged(message));
      } else {
        judgement.count(Judgement.Count.EPOCH_NOT_KEPT);
      }
    }
  }
}
