package io.iotdbwal.catalog;

import org.jspecify.annotations.Nullable;

/** The catalog as another thread polls it. Any thread may call these, and neither waits. */
public interface CatalogFeed {
  /** The last reading, however old, or null if none has succeeded yet. */
  @Nullable Catalog latest();

  /** Asks for a reading that starts after this call. */
  void requestReading();
}
