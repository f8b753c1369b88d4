package io.iotdbwal.catalog;

import org.jspecify.annotations.Nullable;

/**
 * A TTL rule of the tree model.
 *
 * @param path a device's path, or a prefix followed by {@code .**}
 * @param ttlMillis null if the rule says that rows never expire
 */
public record TreeTtl(String path, @Nullable Long ttlMillis) {}
