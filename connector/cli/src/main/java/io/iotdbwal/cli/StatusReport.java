package io.iotdbwal.cli;

import io.iotdbwal.node.DataNode;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@code status}.
 *
 * @param unowned the ids of the regions that were found to have no running owner
 * @param slot null if there is none
 */
record StatusReport(
    DataNode node,
    boolean hasOwners,
    List<RegionStatus> regions,
    Set<Integer> unowned,
    @Nullable SlotStatus slot,
    Timestamps times,
    Findings findings) {}
