package io.iotdbwal.connect.record.layout;

/**
 * What the settings decide about all rows and tablets.
 *
 * @param mapsAttributes whether attributes are a map, which can leave one out under an unchanged
 *     schema. A struct would have it as null, and null clears an attribute
 * @param namesTypes whether the value has the {@code types} field
 */
public record RowOptions(
    Envelope envelope, StringKey key, boolean mapsAttributes, boolean namesTypes) {}
