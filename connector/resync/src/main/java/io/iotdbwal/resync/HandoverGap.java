package io.iotdbwal.resync;

import io.iotdbwal.slot.Ownership;
import io.iotdbwal.source.Gap;
import io.iotdbwal.source.GapBuilder;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.RegionIdentity;
import io.iotdbwal.source.SkippedFile;
import io.iotdbwal.source.SourceFile;

/** The gap between a region's last owner and this one. It takes an epoch of its own. */
final class HandoverGap {
  private HandoverGap() {}

  static Gap of(RegionIdentity region, Start.Handover start) {
    Position end = start.checkpoint().position();
    GapBuilder gap =
        new GapBuilder(region.region(), Position.ofEntry(start.takeover().epoch(), 0, 0));
    gap.add(
        new SourceFile(null, end.file(), null, null)
            .skipEntries(SkippedFile.Cause.HANDOVER, 0, null, describe(region, start.takeover())),
        null);
    return gap.build(end);
  }

  static String describe(RegionIdentity region, Ownership.Takeover takeover) {
    int from = takeover.from();
    String before =
        from == Ownership.NOBODY || from == region.node()
            ? "Other nodes may have published it before"
            : "DataNode " + from + " owned it before";
    return "DataNode %s has taken over the region. %s, and the last changes may not have been sent"
        .formatted(region.node(), before);
  }
}
