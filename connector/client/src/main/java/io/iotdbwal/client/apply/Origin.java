package io.iotdbwal.client.apply;

/**
 * The log of one region on one DataNode. A delete covers only changes of its own origin, unless it
 * has a {@link Source#term term}: then it covers those of its region from every node.
 */
public record Origin(String cluster, int node, String region) {}
