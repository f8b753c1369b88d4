package io.iotdbwal.verify;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.client.apply.Device;
import io.iotdbwal.client.apply.Origin;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one run is to check, and what is known besides Kafka and IoTDB's answers.
 *
 * @param database null for all that the connector publishes
 * @param retainedFrom the user's word that Kafka has deleted no record of a row from this time on
 * @param timeoutMillis the longest wait for the connector after a scan
 * @param localRegions the regions in the DataNode's folder, whose connector may be down. They do
 *     not count where regions have owners
 * @param expiredBefore for a device, the time in milliseconds below which an earlier TTL can have
 *     expired rows, or null
 */
public record Check(
    Publishing publishing,
    @Nullable String database,
    TimeRange range,
    @Nullable Long retainedFrom,
    long timeoutMillis,
    Path tempDir,
    Set<Origin> localRegions,
    Function<Device, @Nullable Long> expiredBefore) {
  boolean includes(String name) {
    return (database == null || database.equals(name)) && publishing.databases().test(name);
  }

  boolean includes(Scope scope) {
    return includes(scope.database())
        && (scope.table() == null || publishing.tables().test(scope.toString()));
  }
}
