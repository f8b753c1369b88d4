package io.iotdbwal.format;

import org.jspecify.annotations.Nullable;

/**
 * Allocates arrays that may not fit. Below the heap's maximum only an attempt can tell, since
 * garbage counts as used and each collector has its own largest array.
 */
final class Heap {
  private static final int MIB = 1 << 20;
  private static final int MAX_TRIAL_BYTES = 1 << 30;

  /** Holds an array for a moment, so that the compiler cannot leave out its allocation. */
  @SuppressWarnings("UnusedVariable")
  private static volatile byte @Nullable [] trial;

  private Heap() {}

  /** A new array, or null unless the heap has room for it and for {@code spare} bytes more. */
  static byte @Nullable [] allocate(int size, long spare) {
    Runtime jvm = Runtime.getRuntime();
    if (size + spare >= jvm.maxMemory()) {
      return null;
    }
    try {
      byte[] array = new byte[size];
      if (jvm.maxMemory() - jvm.totalMemory() + jvm.freeMemory() < 2 * spare) {
        trial = new byte[(int) Math.min(spare, MAX_TRIAL_BYTES)];
        trial = null;
      }
      return array;
    } catch (OutOfMemoryError e) {
      return null;
    }
  }

  /** Ends a sentence about something that needs so many bytes. */
  static String shortage(long bytes) {
    return "needs about %s MiB, for which the heap of %s MiB has no room. Raise -Xmx"
        .formatted(bytes / MIB + 1, Runtime.getRuntime().maxMemory() / MIB);
  }
}
