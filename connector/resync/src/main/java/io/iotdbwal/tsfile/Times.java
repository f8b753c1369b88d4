package io.iotdbwal.tsfile;

import java.util.Arrays;

/** Searches in rising times. */
final class Times {
  private Times() {}

  /** The first index in a part of the array whose time is at least this, or the part's end. */
  static int firstFrom(long[] times, int from, int to, long time) {
    int found = Arrays.binarySearch(times, from, to, time);
    return found < 0 ? -found - 1 : found;
  }

  /** The first index in a part of the array whose time is above this, or the part's end. */
  static int firstAfter(long[] times, int from, int to, long time) {
    int found = Arrays.binarySearch(times, from, to, time);
    return found < 0 ? -found - 1 : found + 1;
  }
}
