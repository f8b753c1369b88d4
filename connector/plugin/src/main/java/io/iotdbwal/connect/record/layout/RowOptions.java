package io.iotdbwal.connect.record.layout;

import org.apache.kafka.connect.data.Schema;

/**
 * What the settings decide about all rows and tablets.
 *
 * @param source the schema of the {@code source} field
 * @param mapsAttributes whether attributes are a map, which can leave one out under an unchanged
 *     schema. A struct would have it as null, and null clears an attribute
 * @param namesTypes whether the value has the {@code types} field
 */
public record RowOptions(
    Schema source, StringKey key, boolean mapsAttributes, boolean namesTypes) {}
