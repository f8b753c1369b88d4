package io.iotdbwal.connect.record.layout;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One inserted row.
 *
 * @param cells a value of {@link CellSchemas}, or null, for each column that the layout was made
 *     for. The splitter may replace special floats and invalid text in it before a layout sees it
 */
public record Row(Device device, long time, List<@Nullable Object> cells) {}
