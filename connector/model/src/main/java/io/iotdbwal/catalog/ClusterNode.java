package io.iotdbwal.catalog;

/** A DataNode, as {@code SHOW CLUSTER} lists it. */
public record ClusterNode(int id, String address, String status) {
  public boolean isRunning() {
    return status.equals("Running");
  }
}
