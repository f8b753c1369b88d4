package io.iotdbwal.sink;

import com.fasterxml.jackson.core.type.TypeReference;
import io.iotdbwal.client.apply.Device;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a row of the copy belongs to, apart from its time: a table's device, or a measurement of a
 * tree's device.
 *
 * @param measurement null in the table model
 */
record Series(Device device, @Nullable String measurement) {
  static Series parse(SqlTable.Subject subject, String json) {
    Map<String, String> tags = Json.parse(SqlText.bytes(json), new TypeReference<>() {});
    return subject.kind() == SqlTable.Kind.POINTS
        ? new Series(
            Device.ofPath(subject.database(), String.valueOf(tags.get(SqlTable.DEVICE))),
            tags.get(SqlTable.MEASUREMENT))
        : new Series(Device.ofTable(subject.database(), subject.table(), tags), null);
  }

  /** The tags that are not null, sorted by name. */
  Map<String, String> tags() {
    return measurement == null
        ? device.tags()
        : new TreeMap<>(
            Map.of(
                SqlTable.DEVICE, String.valueOf(device.path()), SqlTable.MEASUREMENT, measurement));
  }

  String json() {
    return Json.text(tags());
  }

  /**
   * The first 128 bits of the SHA-256 of the tags' names and values, each after its length. Unlike
   * the tags, it can be a primary key: it is short, never null, and unchanged by a new tag column.
   */
  String id() {
    MessageDigest digest = sha256();
    tags()
        .forEach(
            (name, value) -> {
              add(digest, name);
              add(digest, value);
            });
    ByteBuffer hash = ByteBuffer.wrap(digest.digest());
    return new UUID(hash.getLong(), hash.getLong()).toString();
  }

  private static void add(MessageDigest digest, String text) {
    byte[] bytes = SqlText.bytes(text);
    digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
    digest.update(bytes);
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
