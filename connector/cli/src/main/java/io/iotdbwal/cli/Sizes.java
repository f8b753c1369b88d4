package io.iotdbwal.cli;

import java.util.Locale;

/** Prints numbers of bytes for people. */
final class Sizes {
  private Sizes() {}

  static String print(long bytes) {
    int step = (63 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10;
    return step == 0
        ? bytes + " bytes"
        : String.format(
            Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, step), " KMGTPE".charAt(step));
  }
}
