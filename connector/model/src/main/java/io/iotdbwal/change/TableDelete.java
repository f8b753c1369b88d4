package io.iotdbwal.change;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Deletes cells of a table's devices. Times are as in {@link TreeDelete}.
 *
 * @param match conditions that a device must all meet
 * @param lastTag if set, every tag after this position must be null too
 * @param columns the columns to clear, or none for whole rows
 */
public record TableDelete(
    String table,
    long from,
    long to,
    List<TagCondition> match,
    @Nullable Integer lastTag,
    List<String> columns)
    implements Change {}
