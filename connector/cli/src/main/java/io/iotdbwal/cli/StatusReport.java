package io.iotdbwal.cli;

import io.iotdbwal.node.DataNode;
import java.util.List;
import java.util.Set;

/**
 * The result of {@code status}.
 *
 * @param unowned the ids of the regions that were found to have no running owner
 */
record StatusReport(
    DataNode node,
    boolean hasOwners,
    List<RegionStatus> regions,
    Set<Integer> unowned,
    Findings findings) {}
