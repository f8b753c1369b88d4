package io.iotdbwal.connect;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/** Connect's offset store: offsets go through its JSON converter on the way in and out. */
public final class MemoryOffsets implements OffsetStorageReader {
  private final JsonConverter json = TaskRig.converter();
  private final Map<Map<String, ?>, byte[]> stored = new ConcurrentHashMap<>();
  private volatile boolean down;

  /** Stores an offset, or erases it if null. */
  public synchronized void put(Map<String, ?> partition, Map<String, ?> offset) {
    if (offset == null) {
      stored.remove(partition);
    } else {
      stored.put(Map.copyOf(partition), json.fromConnectData("offsets", null, offset));
    }
  }

  /** While it is down, every read fails. */
  public void setDown(boolean nowDown) {
    down = nowDown;
  }

  @Override
  @SuppressWarnings("unchecked")
  public synchronized <T> Map<String, Object> offset(Map<String, T> partition) {
    if (down) {
      throw new ConnectException("Failed to fetch offsets.");
    }
    byte[] bytes = stored.get(partition);
    return bytes == null
        ? null
        : (Map<String, Object>) json.toConnectData("offsets", bytes).value();
  }

  @Override
  public <T> Map<Map<String, T>, Map<String, Object>> offsets(
      Collection<Map<String, T>> partitions) {
    Map<Map<String, T>, Map<String, Object>> offsets = new HashMap<>();
    partitions.forEach(partition -> offsets.put(partition, offset(partition)));
    return offsets;
  }
}
