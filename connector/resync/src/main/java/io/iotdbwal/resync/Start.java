package io.iotdbwal.resync;

import io.iotdbwal.source.Checkpoint;

/** How a region's stream begins in this task. */
public sealed interface Start {
  Checkpoint checkpoint();

  /** At the offset that Connect has stored. */
  record Resumed(Checkpoint checkpoint) implements Start {}

  /** With no offset, in a region that existed at the connector's very first start. */
  record First(Checkpoint checkpoint) implements Start {}

  /** With no offset, in a region that was created later. */
  record NewRegion(Checkpoint checkpoint) implements Start {}
}
