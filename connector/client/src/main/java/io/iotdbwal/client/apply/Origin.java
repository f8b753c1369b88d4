package io.iotdbwal.client.apply;

/** The log of one region on one DataNode. A delete covers only changes of its own origin. */
public record Origin(String cluster, int node, String region) {}
