package io.iotdbwal.sandbox;

import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A stock distributed Connect worker with the packaged plugin on its {@code plugin.path}. Settings
 * take effect at its next start.
 */
public final class ConnectWorker {
  private final Sandbox sandbox;
  private final JavaProcess process;
  private final int restPort = Ports.free();
  private final int metricsPort = Ports.free();
  private final Map<String, String> properties = new HashMap<>();
  private final List<String> jvmOptions = new ArrayList<>();
  private KafkaRelease release;
  private String heap = "512m";

  ConnectWorker(Sandbox sandbox, JavaProcess process, KafkaBroker broker, String group) {
    this.sandbox = sandbox;
    this.process = process;
    this.release = broker.release();
    properties.put("bootstrap.servers", broker.address());
    properties.put("group.id", group);
    properties.put("listeners", "http://" + id());
    properties.put("plugin.discovery", "service_load");
    properties.put("key.converter", "org.apache.kafka.connect.storage.StringConverter");
    properties.put("value.converter", "org.apache.kafka.connect.json.JsonConverter");
    properties.put("value.converter.schemas.enable", "false");
    for (String store : List.of("config", "offset", "status")) {
      properties.put(store + ".storage.topic", "connect-" + group + "-" + store);
      properties.put(store + ".storage.replication.factor", "1");
    }
    properties.put("offset.storage.partitions", "1");
    properties.put("status.storage.partitions", "1");
    properties.put("offset.flush.interval.ms", "500");
    // The work of a killed worker moves on within seconds, not after five minutes.
    properties.put("scheduled.rebalance.max.delay.ms", "0");
    properties.put("session.timeout.ms", "6000");
    properties.put("heartbeat.interval.ms", "500");
  }

  public ConnectWorker property(String key, String value) {
    properties.put(key, value);
    return this;
  }

  /** Runs another release than the broker's. */
  public ConnectWorker release(KafkaRelease other) {
    release = other;
    return this;
  }

  /** Sets the heap, as for {@code -Xmx}. */
  public ConnectWorker heap(String size) {
    heap = size;
    return this;
  }

  public ConnectWorker jvmOption(String option) {
    jvmOptions.add(option);
    return this;
  }

  /** Puts a jar on {@code plugin.path}, beside the packaged plugin. */
  public ConnectWorker plugin(Path jar) {
    return property("plugin.path", sandbox.pluginPath() + "," + jar);
  }

  public ConnectWorker exactlyOnce() {
    return property("exactly.once.source.support", "enabled");
  }

  /** Attaches Prometheus's JMX agent with the rules that {@code config/} ships. */
  public ConnectWorker withJmxAgent() {
    return jvmOption(Metrics.agentOption(metricsPort));
  }

  /** Starts the worker and returns at once. It waits for its broker by itself. */
  public ConnectWorker start() {
    properties.computeIfAbsent("plugin.path", key -> sandbox.pluginPath().toString());
    List<String> options = new ArrayList<>(jvmOptions);
    options.add("-Xmx" + heap);
    options.add(release.loggingOption(process.dir()));
    process.start(
        options,
        release.classPath(),
        "org.apache.kafka.connect.cli.ConnectDistributed",
        Disk.writeProperties(process.dir().resolve("worker.properties"), properties).toString());
    return this;
  }

  /** Waits until the worker has joined its group. */
  public ConnectWorker awaitReady() {
    process.await("to join its group", () -> Ports.isListening(restPort) && rest().isHealthy());
    return this;
  }

  /** For stopping, killing and the log. */
  public JavaProcess process() {
    return process;
  }

  /** The name that statuses give this worker in {@code worker_id}. */
  public String id() {
    return Ports.HOST + ":" + restPort;
  }

  public ConnectRest rest() {
    return new ConnectRest(URI.create("http://" + id()));
  }

  public URI metricsUrl() {
    return URI.create("http://" + Ports.HOST + ":" + metricsPort + "/metrics");
  }

  /** Scrapes the agent that {@link #withJmxAgent} attached. */
  public Metrics scrape() {
    return Metrics.scrape(metricsUrl());
  }
}
