package io.iotdbwal.connect.record.layout;

import org.jspecify.annotations.Nullable;

/**
 * Where a record's content comes from. All but the first two are the fields of {@code source}.
 *
 * @param regionKey the key that keeps all of a region's records in one partition
 */
public record RecordContext(
    String database,
    String regionKey,
    String cluster,
    int node,
    String region,
    long epoch,
    long file,
    long entry,
    int row,
    int column,
    @Nullable Long searchIndex,
    @Nullable String timeUnit,
    @Nullable String snapshot,
    @Nullable Long term) {}
