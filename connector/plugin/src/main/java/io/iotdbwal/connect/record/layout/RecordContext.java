package io.iotdbwal.connect.record.layout;

import org.jspecify.annotations.Nullable;

/**
 * Where a record's content comes from. All but the first two are the fields of {@code source}.
 *
 * @param regionKey the key that keeps all of a region's records in one partition
 */
public record RecordContext(
    String database,
    String regionKey,
    String cluster,
    int node,
    String region,
    long epoch,
    long file,
    long entry,
    int row,
    int column,
    @Nullable Long searchIndex,
    @Nullable String timeUnit,
    @Nullable String snapshot,
    @Nullable Long term) {
  /** The characters of all its texts. */
  public int textLength() {
    return database.length()
        + regionKey.length()
        + cluster.length()
        + region.length()
        + (timeUnit == null ? 0 : timeUnit.length())
        + (snapshot == null ? 0 : snapshot.length());
  }
}
