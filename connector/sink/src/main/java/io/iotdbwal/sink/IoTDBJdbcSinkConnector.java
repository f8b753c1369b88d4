package io.iotdbwal.sink;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkConnector;

/** Keeps an exact copy of IoTDB's data in PostgreSQL or DuckDB. */
public final class IoTDBJdbcSinkConnector extends SinkConnector {
  private Map<String, String> settings = Map.of();

  static String releaseVersion() {
    Package self = IoTDBJdbcSinkConnector.class.getPackage();
    return Objects.requireNonNullElse(self.getImplementationVersion(), "unreleased");
  }

  @Override
  public String version() {
    return releaseVersion();
  }

  @Override
  public ConfigDef config() {
    return SinkConfig.definition();
  }

  /** Also tries the login. A database that is only down is no error, since the task waits. */
  @Override
  public Config validate(Map<String, String> settings) {
    Config result = super.validate(settings);
    if (result.configValues().stream().allMatch(value -> value.errorMessages().isEmpty())) {
      ConfigValue url =
          result.configValues().stream()
              .filter(value -> value.name().equals(SinkConfig.URL))
              .findAny()
              .orElseThrow();
      try {
        tryLogin(new SinkConfig(settings));
      } catch (ConfigException | ConnectException e) {
        url.addErrorMessage(e.getMessage());
      }
    }
    return result;
  }

  private static void tryLogin(SinkConfig config) {
    if (config.dialect() == Dialect.DUCKDB) {
      return; // Opening the file would create it, perhaps on a worker that will not run the task.
    }
    try (Database database = new Database(config)) {
      database.connect();
    } catch (SQLException e) {
      if (!config.dialect().isTransient(e)) {
        throw new ConnectException("Cannot use the database: " + e.getMessage(), e);
      }
    }
  }

  @Override
  public void start(Map<String, String> settings) {
    this.settings = settings;
  }

  @Override
  public Class<? extends Task> taskClass() {
    return IoTDBJdbcSinkTask.class;
  }

  /** One task, since a delete can need the schema topic, and a repair spans several topics. */
  @Override
  public List<Map<String, String>> taskConfigs(int maxTasks) {
    return List.of(settings);
  }

  /** Refused, since a change of the consumer group's offsets would have no effect. */
  @Override
  public boolean alterOffsets(Map<String, String> settings, Map<TopicPartition, Long> offsets) {
    throw new ConnectException(
        "This sink's offsets are in the target's table iotdb_offsets. Change them there while the"
            + " connector is stopped");
  }

  @Override
  public void stop() {}
}
