package io.iotdbwal.catalog;

import org.jspecify.annotations.Nullable;

/**
 * A database of either model.
 *
 * @param ttlMillis the default for a table database's tables, or null for none. The tree model has
 *     {@link TreeTtl}s instead
 */
public record Database(String name, boolean tableModel, @Nullable Long ttlMillis) {}
