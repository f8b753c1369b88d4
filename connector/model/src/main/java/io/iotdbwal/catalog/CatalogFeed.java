package io.iotdbwal.catalog;

import org.jspecify.annotations.Nullable;

/** The catalog as another thread polls it. Any thread may call these, and none waits. */
public interface CatalogFeed {
  /** The last reading, however old, or null if none has succeeded yet. */
  @Nullable Catalog latest();

  /** Asks for a reading that starts after this call. */
  void requestReading();

  /** Whether the last attempt gave no reading, so that a request is unlikely to get one soon. */
  default boolean isFailing() {
    return false;
  }
}
