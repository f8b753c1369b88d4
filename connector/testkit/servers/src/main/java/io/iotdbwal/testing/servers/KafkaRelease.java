package io.iotdbwal.testing.servers;

import java.nio.file.Path;

/** The Kafka releases that the build resolves. The root POM holds their exact versions. */
public enum KafkaRelease {
  V3("kafka3", "log4j.configuration", "log4j.properties"),
  V4("kafka4", "log4j2.configurationFile", "log4j2.properties");

  private final String module;
  private final String loggingProperty;
  private final String loggingResource;

  KafkaRelease(String module, String loggingProperty, String loggingResource) {
    this.module = module;
    this.loggingProperty = loggingProperty;
    this.loggingResource = loggingResource;
  }

  /** The class path of this release's broker, worker and tools. */
  public String classPath() {
    return Checkout.serverClassPath(module);
  }

  /** Writes a logging set-up into {@code dir}, and gives the JVM option that selects it. */
  public String loggingOption(Path dir) {
    Path file = SandboxFiles.copyResource(loggingResource, dir.resolve(loggingResource));
    return "-D" + loggingProperty + "=" + file.toUri();
  }
}
