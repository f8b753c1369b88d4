package io.iotdbwal.connect.config;

import static io.iotdbwal.connect.config.ConnectorConfig.raw;

import java.util.Map;

/** What {@code replicated.inserts=owner} needs of other keys. The settings need not be valid. */
final class OwnerKeys {
  private OwnerKeys() {}

  static boolean hasOwners(Map<String, String> settings) {
    return raw(settings, Keys.REPLICATED_INSERTS, "").equalsIgnoreCase("owner");
  }

  /** What is refused, by key. */
  static Map<String, String> conflicts(Map<String, String> settings) {
    if (!hasOwners(settings)) {
      return Map.of();
    } else if (!ConnectionKeys.connects(settings)) {
      return Map.of(
          Keys.REPLICATED_INSERTS,
          "Only IoTDB can say which nodes have a region. Set %s, %s and %s"
              .formatted(Keys.NODE_URLS, Keys.USER, Keys.PASSWORD));
    }
    return raw(settings, Keys.SLOT_MODE, "").equalsIgnoreCase("off")
        ? Map.of(Keys.REPLICATED_INSERTS, "Ownership is stored in the slot. Set slot.mode=link")
        : Map.of();
  }
}
