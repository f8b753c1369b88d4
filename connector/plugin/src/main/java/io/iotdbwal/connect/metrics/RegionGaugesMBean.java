package io.iotdbwal.connect.metrics;

/** One region of one connector. The first four are cumulative across restarts. */
public interface RegionGaugesMBean {
  long getFileGap();

  long getFileGapEntries();

  long getWalGap();

  long getUnprovenFiles();

  long getPositionEpoch();

  long getPositionFile();

  long getPositionEntry();

  long getBytesBehind();

  long getFilesBehind();

  long getSecondsStalled();

  long getRetries();

  long getRecords();

  /** The last eight skipped files since the task started, as a JSON array. */
  String getDiagnostics();
}
