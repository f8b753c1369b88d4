package io.iotdbwal.connect.metrics;

/** What one node knows of the owner of one of the cluster's regions. */
public interface OwnershipGaugesMBean {
  /** 1 if this task publishes the region, else 0. */
  long getOwned();

  /** The owner's DataNode, or -1 if it is not known. */
  long getOwnerNode();

  /** 0 if the last poll succeeded and showed the owner's replica as not in service, else 1. */
  long getOwnerRunning();

  /** The changes of owner that this node has seen, across restarts. */
  long getHandovers();
}
