package io.iotdbwal.cli;

import io.iotdbwal.connect.config.Keys;
import io.iotdbwal.node.SetupException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigTransformer;
import org.apache.kafka.common.config.provider.ConfigProvider;
import org.apache.kafka.common.config.provider.DirectoryConfigProvider;
import org.apache.kafka.common.config.provider.EnvVarConfigProvider;
import org.apache.kafka.common.config.provider.FileConfigProvider;

/**
 * Keeps passwords off the command line, and fills in their placeholders for the commands that
 * connect to IoTDB. The other commands need no access to them.
 */
final class Credentials {
  private Credentials() {}

  /** Throws if a value of {@code --set} is a password. */
  static void refuseOnCommandLine(String key, String value) {
    boolean secret = key.equals(Keys.PASSWORD) || key.equals(Keys.TRUSTSTORE_PASSWORD);
    if (secret && !value.isEmpty() && !ConfigTransformer.DEFAULT_PATTERN.matcher(value).matches()) {
      throw new SetupException(
          "--set does not take %s, since every user of a host can read a command line"
              .formatted(key),
          "Put it in the settings file, or " + fromEnvironment(key));
    }
  }

  /** The settings, with the credentials that Kafka's own three config providers give. */
  static Map<String, String> fillIn(Map<String, String> settings) {
    Map<String, ConfigProvider> providers =
        Map.of(
            "file", new FileConfigProvider(),
            "directory", new DirectoryConfigProvider(),
            "env", new EnvVarConfigProvider());
    providers.values().forEach(provider -> provider.configure(Map.of()));
    ConfigTransformer transformer = new ConfigTransformer(providers);
    Map<String, String> filled = new LinkedHashMap<>(settings);
    for (String key : Keys.CREDENTIALS) {
      filled.computeIfPresent(key, (same, value) -> fillIn(transformer, key, value));
    }
    return filled;
  }

  private static String fillIn(ConfigTransformer transformer, String key, String value) {
    String filled;
    try {
      filled = transformer.transform(Map.of(key, value)).data().getOrDefault(key, value);
    } catch (ConfigException e) {
      throw new SetupException(
          "Cannot fill in %s: %s".formatted(key, e.getMessage()),
          "Run as a user who may read that, or " + fromEnvironment(key));
    }
    if (filled.equals(value) && ConfigTransformer.DEFAULT_PATTERN.matcher(value).find()) {
      throw new SetupException(
          "Cannot fill in the placeholder in %s. Its entry does not exist, or its provider is not file, directory or env"
              .formatted(key),
          "Correct it, or " + fromEnvironment(key));
    }
    return filled;
  }

  private static String fromEnvironment(String key) {
    return "export it as a variable and give --set '%s=${env:VARIABLE}'".formatted(key);
  }
}
