package io.iotdbwal.connect.catalog;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.Database;
import io.iotdbwal.catalog.Table;
import io.iotdbwal.catalog.TreeTtl;
import io.iotdbwal.change.Column;
import io.iotdbwal.connect.catalog.CatalogRecords.Upsert;
import io.iotdbwal.connect.config.CatalogTopic;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.config.NameFilter;
import io.iotdbwal.connect.offset.CatalogOffset;
import io.iotdbwal.connect.offset.Partitions;
import io.iotdbwal.connection.Connection;
import io.iotdbwal.connection.ConnectionException;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.slot.Slot;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.ObjLongConsumer;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;

/**
 * Decides what belongs on the schema and device topics. Only what a whole answer of IoTDB lacks is
 * dropped: what a filter leaves out, or a failed query does not show, stays as it was last sent.
 */
public final class CatalogTopics implements CatalogPoller.Listener, AutoCloseable {
  private static final String ALL_BELOW = ".**";

  private final ConnectorConfig config;
  private final NameFilter tables;
  private final NameFilter devices;
  private final CatalogRecords records;
  private final Map<CatalogTopic, CompactedTopic> topics = new EnumMap<>(CatalogTopic.class);

  /** {@code slot} is null if it is off. */
  public CatalogTopics(
      Set<CatalogTopic> published,
      ConnectorConfig config,
      DataNode node,
      @Nullable Slot slot,
      Disk disk,
      OffsetStorageReader store) {
    this.config = config;
    this.tables = config.tables();
    this.devices = config.devices();
    this.records = new CatalogRecords(config.name(), node.cluster(), node.id());
    for (CatalogTopic each : published) {
      String topic = each.topic(config.topicPrefix());
      Map<String, String> partition = Partitions.of(each);
      Path file = slot == null ? null : slot.catalogFolder().resolve(Text.label(each) + ".json");
      Ledger ledger = new Ledger(disk, file, topic, CatalogOffset.parse(store.offset(partition)));
      topics.put(each, new CompactedTopic(config, topic, partition, ledger, records));
    }
  }

  @Override
  public void read(Catalog catalog, @Nullable Connection connection) {
    CompactedTopic schema = topics.get(CatalogTopic.SCHEMA);
    if (schema != null) {
      schema.update(catalog.startedAt(), reading -> readSchema(catalog, reading));
    }
    CompactedTopic attributes = topics.get(CatalogTopic.DEVICES);
    if (attributes != null && connection != null) {
      Map<Table, ConnectionException> failures = new HashMap<>();
      attributes.update(
          catalog.startedAt(), reading -> readDevices(catalog, connection, reading, failures));
      if (!failures.isEmpty()) {
        // A table that was dropped or altered since the catalog was read is no fault.
        for (Table table : connection.catalog().tables()) {
          ConnectionException failure = failures.get(table);
          if (failure != null) {
            throw failure;
          }
        }
      }
    }
  }

  /** Gives the next record and its encoded size, and returns whether there was one. */
  public boolean take(ObjLongConsumer<SourceRecord> taker) {
    for (CompactedTopic topic : topics.values()) {
      CompactedTopic.Waiting next = topic.next();
      if (next != null) {
        taker.accept(next.record(), next.bytes());
        return true;
      }
    }
    return false;
  }

  @Override
  public void close() {
    topics.values().forEach(CompactedTopic::close);
  }

  private void readSchema(Catalog catalog, CompactedTopic.Reading reading) {
    Set<Subject> existing = new HashSet<>();
    BiConsumer<Upsert, Boolean> exists =
        (upsert, published) -> {
          existing.add(upsert.subject());
          if (published) {
            reading.found(upsert);
          }
        };
    for (Database database : catalog.databases()) {
      exists.accept(records.of(database), config.publishes(database.name()));
    }
    for (Table table : catalog.tables()) {
      exists.accept(records.of(table), publishes(table));
    }
    List<String> trees =
        catalog.databases().stream()
            .filter(database -> !database.tableModel() && config.publishes(database.name()))
            .map(database -> database.name() + ".")
            .toList();
    for (TreeTtl rule : catalog.treeTtls()) {
      exists.accept(records.of(rule), publishes(rule, trees));
    }
    reading.dropOthers(subject -> !existing.contains(subject));
  }

  private void readDevices(
      Catalog catalog,
      Connection connection,
      CompactedTopic.Reading reading,
      Map<Table, ConnectionException> failures) {
    Set<List<String>> unread = new HashSet<>();
    for (Table table : catalog.tables()) {
      try {
        if (!publishes(table)) {
          unread.add(List.of(table.database(), table.name()));
        } else if (!table.names(Column.Category.ATTRIBUTE).isEmpty()) {
          connection.devices(
              table,
              device -> {
                if (!device.attributes().isEmpty()) {
                  reading.found(records.of(table, device));
                }
              });
        }
      } catch (ConnectionException e) {
        if (e.kind() != ConnectionException.Kind.QUERY_FAILED) {
          throw e;
        }
        unread.add(List.of(table.database(), table.name()));
        failures.put(table, e);
      }
    }
    reading.dropOthers(device -> !unread.contains(device.names()));
  }

  private boolean publishes(Table table) {
    return config.publishes(table.database())
        && tables.accepts(table.database() + "." + table.name());
  }

  /** Whether a rule can apply in one of these databases, whose names each end with a dot. */
  private boolean publishes(TreeTtl rule, List<String> databases) {
    String path = rule.path();
    if (!path.endsWith(ALL_BELOW)) {
      return devices.accepts(path) && databases.stream().anyMatch((path + ".")::startsWith);
    }
    String prefix = path.substring(0, path.length() - ALL_BELOW.length()) + ".";
    return databases.stream().anyMatch(name -> prefix.startsWith(name) || name.startsWith(prefix));
  }
}
