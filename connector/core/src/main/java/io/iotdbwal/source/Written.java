package io.iotdbwal.source;

import org.jspecify.annotations.Nullable;

/**
 * Bounds on when IoTDB wrote a part of its log, taken from the times of its files. They are in
 * milliseconds since 1970, and null if they are not known.
 */
public record Written(@Nullable Long from, @Nullable Long to) {
  public static final Written UNKNOWN = new Written(null, null);
}
