package io.iotdbwal.connect.metrics;

/** Present while a task runs that has a connection to IoTDB in its settings. */
public interface ConnectionGaugesMBean {
  /** 1 if the last poll of the catalog got whole answers, else 0. */
  long getConnected();
}
