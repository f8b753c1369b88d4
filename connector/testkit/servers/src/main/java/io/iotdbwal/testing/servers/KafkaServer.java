package io.iotdbwal.testing.servers;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a broker and a Connect worker have in common. Settings take effect at the next start.
 *
 * @param <S> the subclass, which the setters return
 */
public abstract class KafkaServer<S extends KafkaServer<S>> {
  final JavaProcess process;
  final Map<String, String> properties = new HashMap<>();
  KafkaRelease release;
  private String heap;

  KafkaServer(JavaProcess process, KafkaRelease release, String heap) {
    this.process = process;
    this.release = release;
    this.heap = heap;
  }

  public S property(String key, String value) {
    properties.put(key, value);
    return self();
  }

  /** Sets the heap, as for {@code -Xmx}. */
  public S heap(String size) {
    heap = size;
    return self();
  }

  /** For stopping, killing and the log. */
  public JavaProcess process() {
    return process;
  }

  abstract S self();

  /** Writes the properties into the server's folder, and returns the file's path. */
  String writeProperties(String name) {
    return SandboxFiles.writeProperties(process.dir().resolve(name), properties).toString();
  }

  List<String> heapAndLoggingOptions() {
    return List.of("-Xmx" + heap, release.loggingOption(process.dir()));
  }
}
