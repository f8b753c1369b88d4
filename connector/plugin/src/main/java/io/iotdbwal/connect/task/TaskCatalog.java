package io.iotdbwal.connect.task;

import io.iotdbwal.catalog.CatalogFeed;
import io.iotdbwal.connect.catalog.CatalogPoller;
import io.iotdbwal.connect.catalog.CatalogTopics;
import io.iotdbwal.connect.catalog.RememberedTables;
import io.iotdbwal.connect.config.CatalogTopic;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.metrics.Registration;
import io.iotdbwal.connection.Connection;
import io.iotdbwal.io.Platform;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.slot.Slot;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;

/** A task's use of the connection. Every task polls the catalog, and task 0 publishes it. */
final class TaskCatalog implements AutoCloseable {
  /** The objects of a record take about this many times its encoded size. */
  private static final int MEMORY_PER_BYTE = 3;

  private final CatalogTopics topics;
  private final CatalogPoller poller;
  private final Registration gauges;
  private volatile Runnable afterReading = () -> {};

  TaskCatalog(
      ConnectorConfig config,
      TaskAssignment assignment,
      DataNode node,
      @Nullable Slot slot,
      OffsetStorageReader store,
      Platform platform,
      Supplier<Connection> opener) {
    int task = assignment.task();
    Set<CatalogTopic> published = task == 0 ? config.catalogTopics() : Set.of();
    topics = new CatalogTopics(published, config, node, slot, platform.disk(), store);
    RememberedTables remembered =
        task == 0 && slot != null && config.hasTableColumns()
            ? new RememberedTables(platform.disk(), slot)
            : null;
    CatalogPoller.Listener listener =
        (catalog, connection) -> {
          afterReading.run();
          if (remembered != null) {
            remembered.keep(catalog.tables());
          }
          topics.read(catalog, connection);
        };
    CatalogPoller own =
        new CatalogPoller(
            opener, listener, platform.time(), config.catalogPollMillis(), assignment.tasks());
    poller = own;
    gauges =
        Registration.ofConnection(config.name(), node.id(), task, () -> own.isConnected() ? 1 : 0);
    poller.start(platform.threads(), config.name());
  }

  CatalogFeed feed() {
    return poller;
  }

  /** Runs this on the poller's thread whenever the feed has a new reading. */
  void afterEachReading(Runnable action) {
    afterReading = action;
  }

  /** Adds waiting records to a batch. Half of it is left for the regions. */
  void publish(Batch batch) {
    boolean more = true;
    while (more && !batch.isHalfFull()) {
      more =
          topics.take(
              (record, bytes) -> {
                batch.add(record);
                batch.charge(MEMORY_PER_BYTE * bytes);
              });
    }
  }

  @Override
  public void close() {
    gauges.close();
    topics.close();
    poller.close();
  }
}
