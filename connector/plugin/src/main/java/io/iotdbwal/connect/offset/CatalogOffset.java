package io.iotdbwal.connect.offset;

import java.util.Map;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** The offset of the schema or device topic: the number of its last record, from 1. */
public final class CatalogOffset {
  private static final String SEQUENCE = "sequence";

  private CatalogOffset() {}

  public static Map<String, Long> of(long sequence) {
    return Map.of("v", 1L, SEQUENCE, sequence);
  }

  /** 0 if there is no offset. */
  public static long parse(@Nullable Map<String, ?> offset) {
    if (offset == null) {
      return 0;
    }
    Partitions.checkVersion(offset);
    if (offset.get(SEQUENCE) instanceof Number number && number.toString().matches("\\d{1,18}")) {
      return number.longValue();
    }
    throw new ConnectException(
        "The offset of the schema or device topic needs sequence: a whole number, 0 or more");
  }
}
