package io.iotdbwal.connect.record.layout;

import io.iotdbwal.change.Change;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Alternatives of a delete that share a record.
 *
 * @param table the table of them all, or null in the tree model
 */
public record Deletes(@Nullable String table, List<Change> alternatives) {}
