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

  long getSecondsBehind();

  long getOpenGaps();

  long getLastGapTimestampSeconds();

  long getRetries();

  long getRecords();

  long getOpenResyncs();

  long getResyncPartitionsLeft();

  long getResyncRows();

  long getResyncSecondsBlocked();

  long getUnloggedChanges();

  long getPartlyRepairedGaps();

  /** The last eight notifications since the task started, as a JSON array. */
  String getNotifications();

  /** The last eight skipped files since the task started, as a JSON array. */
  String getDiagnostics();
}
