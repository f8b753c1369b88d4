package io.iotdbwal.connect;

import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.config.Keys;
import io.iotdbwal.connect.config.RiskySettings;
import io.iotdbwal.connect.offset.AlteredOffsets;
import io.iotdbwal.connect.offset.NodeOffset;
import io.iotdbwal.connect.offset.Partitions;
import io.iotdbwal.connect.task.SlotLease;
import io.iotdbwal.connect.task.TaskAssignment;
import io.iotdbwal.format.UnsupportedWalException;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Platform;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.SetupException;
import io.iotdbwal.slot.FirstStart;
import io.iotdbwal.slot.SlotSettings;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.ExactlyOnceSupport;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceConnectorContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Captures the changes of one IoTDB DataNode from its write-ahead log. The connector instance fills
 * the slot too, so that files are kept while its tasks are failed or restarting.
 */
public final class IoTDBWalSourceConnector extends SourceConnector {
  private static final Logger LOG = LoggerFactory.getLogger(IoTDBWalSourceConnector.class);

  private Map<String, String> settings = Map.of();
  private @Nullable Runnable stop;

  static String releaseVersion() {
    return Objects.requireNonNullElse(
        IoTDBWalSourceConnector.class.getPackage().getImplementationVersion(), "unreleased");
  }

  @Override
  public String version() {
    return releaseVersion();
  }

  @Override
  public void start(Map<String, String> props) {
    ConnectorConfig config = new ConnectorConfig(props);
    settings = new HashMap<>(props);
    warnOfRisks(props);
    OffsetStorageReader store =
        context instanceof SourceConnectorContext source ? source.offsetStorageReader() : null;
    try {
      DataNode node = config.dataNode(Disk.LOCAL);
      if (store != null) {
        NodeOffset.read(store, node); // Another node's folder must not get a slot.
      }
      SlotLease lease = SlotLease.take(config, node, SlotLease.CONNECTOR_ROLE, Platform.SYSTEM);
      if (lease != null) {
        stop = () -> lease.end(store, () -> {});
      }
    } catch (IOException | SetupException e) {
      throw cannotStart(e);
    }
  }

  private static void warnOfRisks(Map<String, String> props) {
    RiskySettings.in(props).forEach(risk -> LOG.warn("{}. {}", risk.problem(), risk.remedy()));
  }

  static ConnectException cannotStart(Exception cause) {
    boolean explained =
        cause instanceof UnsupportedWalException || SetupException.in(cause).isPresent();
    return new ConnectException(
        explained
            ? cause.getMessage()
            : "Cannot use the DataNode's folder or the slot: " + Text.describe(cause),
        cause);
  }

  @Override
  public Class<? extends Task> taskClass() {
    return IoTDBWalSourceTask.class;
  }

  @Override
  public List<Map<String, String>> taskConfigs(int maxTasks) {
    return IntStream.range(0, maxTasks)
        .mapToObj(task -> new TaskAssignment(task, maxTasks).addTo(settings))
        .toList();
  }

  @Override
  public void stop() {
    Runnable started = stop;
    stop = null;
    if (started != null) {
      started.run();
    }
  }

  @Override
  public ConfigDef config() {
    return Keys.definition();
  }

  @Override
  public Config validate(Map<String, String> props) {
    warnOfRisks(props); // Connect's answer has room for errors alone.
    Config result = ConnectorConfig.validate(props);
    ConnectionTrial.run(props, result);
    return result;
  }

  @Override
  public ExactlyOnceSupport exactlyOnceSupport(Map<String, String> props) {
    return ExactlyOnceSupport.SUPPORTED;
  }

  @Override
  public boolean alterOffsets(
      Map<String, String> props, Map<Map<String, ?>, Map<String, ?>> offsets) {
    AlteredOffsets.check(Disk.LOCAL, props, offsets);
    // Connect passes no partition when it resets a connector that has never stored an offset.
    if (offsets.isEmpty() || offsets.containsKey(Partitions.NODE)) {
      forgetFirstStart(props);
    }
    return true;
  }

  /** The worker that alters offsets need not be one that sees the slot. */
  private static void forgetFirstStart(Map<String, String> props) {
    try {
      ConnectorConfig config = new ConnectorConfig(props);
      SlotSettings slot = config.slot();
      if (slot != null) {
        new FirstStart(Disk.LOCAL, config.dataNode(Disk.LOCAL), slot).forget();
      }
    } catch (IOException | SetupException | ConfigException e) {
      LoggerFactory.getLogger(IoTDBWalSourceConnector.class)
          .info("The slot is left as it is: {}", Text.quote(Text.describe(e)));
    }
  }
}
