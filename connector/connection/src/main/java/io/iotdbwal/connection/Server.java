package io.iotdbwal.connection;

/**
 * What a cluster says of itself.
 *
 * @param timeUnit {@code ms}, {@code us} or {@code ns}
 * @param weakReads whether a query may go to a replica that lags behind the leader
 */
public record Server(
    String clusterId,
    String version,
    String timeUnit,
    int dataReplicationFactor,
    boolean weakReads,
    boolean hasTableModel) {}
