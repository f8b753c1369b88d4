package io.iotdbwal.connect.record.layout;

import org.apache.kafka.connect.data.Struct;

/**
 * Where a record's content comes from.
 *
 * @param regionKey the key that keeps all of a region's records in one partition
 * @param source the finished {@code source} field
 */
public record RecordContext(String database, String regionKey, Struct source) {}
