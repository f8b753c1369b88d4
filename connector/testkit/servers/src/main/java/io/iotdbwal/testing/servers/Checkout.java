package io.iotdbwal.testing.servers;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;

/** Finds files of the checkout, which the system property {@code iotdbwal.root} names. */
public final class Checkout {
  private static final String CLASS_PATHS = "connector/testkit/classpaths";

  private Checkout() {}

  public static Path root() {
    String root = System.getProperty("iotdbwal.root");
    if (root == null) {
      throw new SandboxException("Set the system property iotdbwal.root to the checkout");
    }
    return Path.of(root).toAbsolutePath().normalize();
  }

  /** A file of {@code config/}. */
  public static Path config(String name) {
    return root().resolve("config").resolve(name);
  }

  /** A properties file of {@code config/}, as a map that the caller may change. */
  public static Map<String, String> configProperties(String name) {
    return SandboxFiles.readProperties(config(name));
  }

  /** The class path of IoTDB's ConfigNode and DataNode, as resolved by the build. */
  public static String iotdbClassPath() {
    return serverClassPath("iotdb");
  }

  /** What one of the optional modules of {@code connector/testkit/classpaths} has built. */
  public static Path thirdParty(String module, String name) {
    Path path = root().resolve(CLASS_PATHS + "/" + module + "/target/" + name);
    if (!Files.exists(path)) {
      throw notBuilt(path, "mvn package -Precipes -f " + CLASS_PATHS);
    }
    return path;
  }

  static String serverClassPath(String module) {
    return SandboxFiles.read(built(CLASS_PATHS + "/" + module + "/target/classpath.txt")).trim();
  }

  static String commandsClassPath() {
    return newest("cli", "jar") + File.pathSeparator + built("connector/cli/target/lib") + "/*";
  }

  static Path jmxAgent() {
    return built("connector/testkit/servers/target/jmx_prometheus_javaagent.jar");
  }

  public static Path pluginZip() {
    return newest("plugin", "zip");
  }

  static Path sinkZip() {
    return newest("sink", "zip");
  }

  /** A change of version leaves the old file in place. */
  private static Path newest(String module, String type) {
    Path target = built("connector/" + module + "/target");
    String prefix = "iotdb-wal-" + module + "-";
    return SandboxFiles.list(target).stream()
        .filter(file -> file.getFileName().toString().matches(prefix + ".*\\." + type))
        .max(Comparator.comparingLong(file -> file.toFile().lastModified()))
        .orElseThrow(() -> notBuilt(target.resolve(prefix + "*." + type)));
  }

  private static Path built(String relative) {
    Path path = root().resolve(relative);
    if (!Files.exists(path)) {
      throw notBuilt(path);
    }
    return path;
  }

  private static SandboxException notBuilt(Path path) {
    return notBuilt(path, "mvn package");
  }

  private static SandboxException notBuilt(Path path, String command) {
    return new SandboxException(path + " is missing. Run " + command + " in " + root());
  }
}
