package io.iotdbwal.connect.metrics;

/** Present as long as a task runs, even on a node with no region. */
public interface TaskGaugesMBean {
  long getRegions();
}
