package io.iotdbwal.connect.metrics;

/** A region's gaps of one cause. */
public interface GapGaugesMBean {
  long getOpen();
}
