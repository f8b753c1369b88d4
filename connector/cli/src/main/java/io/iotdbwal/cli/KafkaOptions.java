package io.iotdbwal.cli;

import io.iotdbwal.io.Text;
import io.iotdbwal.node.SetupException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that lead a command to Kafka, named as in Kafka's own tools. */
final class KafkaOptions {
  private static final String SERVERS = CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG;

  @Option(
      names = "--bootstrap-server",
      paramLabel = "HOST:PORT",
      description = "Kafka's address, or several with commas between them.")
  private @Nullable String servers;

  @Option(
      names = "--command-config",
      paramLabel = "FILE",
      description = "Settings for Kafka's clients, such as TLS and SASL, as a properties file.")
  private @Nullable Path file;

  Map<String, Object> settings() throws IOException {
    Map<String, Object> settings = new HashMap<>();
    if (file != null) {
      settings.putAll(ConfigFile.read(file).settings());
    }
    if (servers != null) {
      settings.put(SERVERS, servers);
    }
    if (settings.getOrDefault(SERVERS, "").toString().isBlank()) {
      throw new SetupException("Name Kafka's address with --bootstrap-server HOST:PORT");
    }
    return settings;
  }

  /** For a command that can do without Kafka. Null if neither option is given. */
  @Nullable Map<String, Object> settingsIfGiven() throws IOException {
    return servers == null && file == null ? null : settings();
  }

  /** Kafka's clients wrap the cause, sometimes more than once. */
  static SetupException explain(KafkaException failure, Map<String, Object> settings) {
    Throwable cause = failure;
    while (cause.getCause() != null && !(cause instanceof AuthenticationException)) {
      cause = cause.getCause();
    }
    String problem =
        "Cannot read Kafka at %s: %s"
            .formatted(
                Text.quote(String.valueOf(settings.get(SERVERS))),
                Failures.explain(cause).replaceFirst("\\.$", ""));
    String remedy = null;
    if (failure instanceof TimeoutException) {
      remedy = "Check the address. A listener with TLS or SASL needs --command-config";
    } else if (failure instanceof AuthenticationException) {
      remedy = "Check the credentials and the trust store in --command-config";
    } else if (failure instanceof AuthorizationException) {
      remedy = "Allow Kafka's user to describe and read the connector's topics";
    }
    return new SetupException(problem, remedy, failure);
  }
}
