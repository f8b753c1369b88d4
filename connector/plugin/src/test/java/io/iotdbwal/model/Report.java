package io.iotdbwal.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.IntPredicate;

/**
 * A part of a region's log of which the connector has said that it is lost, or may be.
 *
 * @param isGap false for a possible loss
 * @param message the gap event, or the record whose offset counts further unproven files
 * @param generations the {@link Generation#number numbers} that its epoch can stand for
 * @param until exclusive
 */
record Report(boolean isGap, Message message, IntPredicate generations, Place from, Place until) {
  boolean covers(LoggedChange change) {
    return change.generation().region.equals(message.region())
        && change.loggedAt() <= message.sentAt()
        && !change.place().isBefore(from)
        && change.place().isBefore(until)
        && generations.test(change.generation().number);
  }

  /** Whether a gap event may have this cause. It has the details of its last files only. */
  static boolean mayHaveCause(Message gap, String cause) {
    JsonNode files = gap.value().get("files");
    return files.findValuesAsText("cause").contains(cause)
        || gap.value().get("skipped_files").asInt() > files.size();
  }
}
