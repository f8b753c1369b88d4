package io.iotdbwal.testing.servers;

import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A stock distributed Connect worker with the packaged plugin on its {@code plugin.path}. */
public final class ConnectWorker extends KafkaServer<ConnectWorker> {
  private final Sandbox sandbox;
  private final int restPort = Ports.free();
  private final int metricsPort = Ports.free();
  private final List<String> jvmOptions = new ArrayList<>();

  ConnectWorker(Sandbox sandbox, JavaProcess process, KafkaBroker broker, String group) {
    super(process, broker.release, "512m");
    this.sandbox = sandbox;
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
    // The tasks of a killed worker are reassigned within seconds, not after five minutes.
    properties.put("scheduled.rebalance.max.delay.ms", "0");
    properties.put("session.timeout.ms", "6000");
    properties.put("heartbeat.interval.ms", "500");
  }

  /** Runs another release than the broker's. */
  public ConnectWorker release(KafkaRelease other) {
    release = other;
    return this;
  }

  public ConnectWorker jvmOption(String option) {
    jvmOptions.add(option);
    return this;
  }

  /** Adds a jar or a folder of plugins to {@code plugin.path}, beside the packaged plugin. */
  public ConnectWorker plugin(Path location) {
    String others = properties.getOrDefault("plugin.path", sandbox.pluginPath().toString());
    return property("plugin.path", others + "," + location);
  }

  public ConnectWorker exactlyOnce() {
    return property("exactly.once.source.support", "enabled");
  }

  /** Adds the packaged SQL sink. It finds new topics, and a killed worker's partitions, quickly. */
  public ConnectWorker withSink() {
    return plugin(sandbox.sinkPluginPath())
        .property("consumer.metadata.max.age.ms", "1000")
        .property("consumer.session.timeout.ms", "6000")
        .property("consumer.heartbeat.interval.ms", "500");
  }

  /** Attaches Prometheus's JMX agent with the rules that {@code config/} ships. */
  public ConnectWorker withJmxAgent() {
    return jvmOption(Metrics.agentOption(metricsPort));
  }

  /** Starts the worker and returns at once. It waits for its broker by itself. */
  public ConnectWorker start() {
    properties.computeIfAbsent("plugin.path", key -> sandbox.pluginPath().toString());
    List<String> options = new ArrayList<>(jvmOptions);
    options.addAll(heapAndLoggingOptions());
    process.start(
        options,
        release.classPath(),
        "org.apache.kafka.connect.cli.ConnectDistributed",
        writeProperties("worker.properties"));
    return this;
  }

  /** Waits until the worker has joined its group. */
  public ConnectWorker awaitReady() {
    process.await("to join its group", () -> Ports.isListening(restPort) && rest().isHealthy());
    return this;
  }

  /** Fails, with the reason, if the worker has ended or the connector has failed. */
  public void requireHealthy(String connector) {
    process.requireRunning();
    List<String> failures = rest().failures(connector);
    if (!failures.isEmpty()) {
      throw new SandboxException("The connector failed: " + failures.get(0));
    }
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

  @Override
  ConnectWorker self() {
    return this;
  }
}
