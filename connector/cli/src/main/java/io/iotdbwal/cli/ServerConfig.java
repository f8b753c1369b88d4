package io.iotdbwal.cli;

import io.iotdbwal.io.Text;
import io.iotdbwal.node.SetupException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** IoTDB's own settings file. As in IoTDB, the last of several values counts. */
record ServerConfig(Path file, Properties properties) {
  static final String HOW_TO_NAME = "Name IoTDB's iotdb-system.properties with --iotdb-config";

  private static final String NAME = "iotdb-system.properties";

  /** Takes the file, or the folder that holds it. */
  static ServerConfig read(Path path) throws IOException {
    Path file = Files.isDirectory(path) ? path.resolve(NAME) : path;
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(SettingsText.decode(file, SettingsText.bytes(file))));
    } catch (IllegalArgumentException e) {
      throw new SetupException(Text.quote(file) + " is not a properties file");
    }
    return new ServerConfig(file.toAbsolutePath().normalize(), properties);
  }

  /**
   * Looks where an IoTDB installation has it: the DataNode's folder is {@code
   * <home>/data/datanode}.
   */
  static @Nullable ServerConfig find(Path dataNode, Findings findings) {
    for (String home : new String[] {"../..", ".."}) {
      Path file = dataNode.resolve(home).resolve("conf").resolve(NAME).normalize();
      if (Files.exists(file)) {
        try {
          ServerConfig found = read(file);
          findings.ok("iotdb", "Its settings are from " + Text.quote(file));
          return found;
        } catch (IOException | SetupException e) {
          findings.unchecked("iotdb", Failures.explain(e), HOW_TO_NAME);
          return null;
        }
      }
    }
    return null;
  }

  String get(String key, String fallback) {
    String value = SettingsText.strip(properties.getProperty(key, ""));
    return value.isEmpty() ? fallback : value;
  }

  /** Null if the value is not a number. */
  @Nullable Double number(String key, double fallback) {
    try {
      return Double.valueOf(get(key, Double.toString(fallback)));
    } catch (NumberFormatException e) {
      return null;
    }
  }

  /** The folder that IoTDB's relative paths start from. */
  Path home(Path dataNode) {
    return (dataNode.endsWith("data/datanode") ? dataNode : file).resolve("../..").normalize();
  }
}
