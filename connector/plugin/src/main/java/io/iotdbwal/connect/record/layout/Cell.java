package io.iotdbwal.connect.record.layout;

import io.iotdbwal.change.Column;
import org.jspecify.annotations.Nullable;

/**
 * One field or attribute of an inserted row.
 *
 * @param column null for a row that has neither
 * @param value a value of {@link CellSchemas}
 */
public record Cell(Device device, long time, @Nullable Column column, @Nullable Object value) {}
