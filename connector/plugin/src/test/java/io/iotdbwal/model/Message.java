package io.iotdbwal.model;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.connect.TaskRig;

/** A record as a consumer gets it, with the offset that Connect would store for it. */
record Message(String topic, String key, JsonNode value, JsonNode offset, long sentAt) {
  boolean isGap() {
    return topic.equals(TaskRig.GAPS);
  }

  boolean isData() {
    return !isGap() && !topic.equals(TaskRig.HEARTBEATS);
  }

  /** Empty for the heartbeat that stores the node's offset. */
  String region() {
    return (isData() ? source() : value).path("region").asText("");
  }

  JsonNode source() {
    return value.get("source");
  }

  long epoch() {
    return source().get("epoch").asLong();
  }

  /** The {@link LoggedChange#id} that a data record claims. */
  long id() {
    return (value.has("time") ? value.get("time") : value.at("/delete/0/from")).asLong();
  }

  /** Whether a data record's position is above another's. */
  boolean isAfter(Message other) {
    return epoch() != other.epoch()
        ? epoch() > other.epoch()
        : Place.of(other.source()).isBefore(Place.of(source()));
  }
}
