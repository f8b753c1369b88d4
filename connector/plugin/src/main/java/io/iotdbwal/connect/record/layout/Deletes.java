package io.iotdbwal.connect.record.layout;

import io.iotdbwal.change.Change;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Alternatives of a delete that share a record.
 *
 * @param table the table of them all, or null in the tree model
 * @param tags the names of the table's first tags, as far as they are proven
 */
public record Deletes(@Nullable String table, List<String> tags, List<Change> alternatives) {}
