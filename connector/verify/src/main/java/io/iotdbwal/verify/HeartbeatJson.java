package io.iotdbwal.verify;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads the value of a record of the heartbeat topic. */
public final class HeartbeatJson {
  private static final ObjectMapper JSON = new ObjectMapper();

  private HeartbeatJson() {}

  /** The fields, whether or not a schema wraps them. A missing node for what is not JSON. */
  public static JsonNode parse(byte @Nullable [] value) {
    try {
      JsonNode root = value == null ? JSON.missingNode() : JSON.readTree(value);
      return root.has("payload") ? root.path("payload") : root;
    } catch (IOException notJson) {
      return JSON.missingNode();
    }
  }
}
