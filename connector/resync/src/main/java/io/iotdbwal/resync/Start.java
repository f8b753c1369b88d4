package io.iotdbwal.resync;

import io.iotdbwal.slot.Ownership;
import io.iotdbwal.source.Checkpoint;
import java.util.Set;

/** How a region's stream begins in this task. */
public sealed interface Start {
  Checkpoint checkpoint();

  /** At the offset that Connect has stored. */
  record Resumed(Checkpoint checkpoint) implements Start {}

  /** With no offset, in a region that existed at the connector's very first start. */
  record First(Checkpoint checkpoint) implements Start {}

  /** With no offset, in a region that was created later. */
  record NewRegion(Checkpoint checkpoint) implements Start {}

  /**
   * After a gap, at the end of the log, in a region that another node has published.
   *
   * @param tables those of which that node may have published rows
   */
  record Handover(Checkpoint checkpoint, Ownership.Takeover takeover, Set<String> tables)
      implements Start {}
}
