package io.iotdbwal.slot;

/**
 * A process that links files into a slot, as it last described itself.
 *
 * @param seenAt when that was, in milliseconds since 1970
 * @param maxBytes its own {@code slot.max.bytes}
 */
public record Keeper(Kind kind, long pid, long seenAt, long maxBytes, long linkFailures) {
  /** A keeper that was killed still counts for this long. */
  public static final long ALIVE_MILLIS = 15_000;

  /** The program that runs a keeper. */
  public enum Kind {
    WORKER,
    PIN
  }
}
