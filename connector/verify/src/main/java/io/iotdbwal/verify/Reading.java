package io.iotdbwal.verify;

/**
 * One occasion on which IoTDB was asked for a row.
 *
 * @param scan the scan's number, from 1
 * @param single whether it was a query for that row alone, made at the end of the scan
 */
record Reading(int scan, boolean single) {
  static Reading ofIndex(int index) {
    return new Reading(index / 2 + 1, index % 2 == 1);
  }

  /** The number of readings that so many scans can have made. */
  static int count(int scans) {
    return 2 * scans;
  }

  int index() {
    return 2 * (scan - 1) + (single ? 1 : 0);
  }
}
