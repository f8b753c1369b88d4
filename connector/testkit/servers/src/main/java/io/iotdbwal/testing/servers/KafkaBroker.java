package io.iotdbwal.testing.servers;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;

/** A KRaft broker that is its own controller, unless it joins another. */
public final class KafkaBroker extends KafkaServer<KafkaBroker> {
  private final int port = Ports.free();
  private Uuid cluster = Uuid.randomUuid();

  KafkaBroker(JavaProcess process, KafkaRelease release) {
    super(process, release, "768m");
    String controller = Ports.HOST + ":" + Ports.free();
    properties.put("process.roles", "broker,controller");
    properties.put("node.id", "1");
    properties.put("listeners", "PLAINTEXT://" + address() + ",CONTROLLER://" + controller);
    properties.put("advertised.listeners", "PLAINTEXT://" + address());
    properties.put("controller.listener.names", "CONTROLLER");
    properties.put("controller.quorum.voters", "1@" + controller);
    properties.put("log.dirs", dataDir().toString());
    properties.put("offsets.topic.replication.factor", "1");
    properties.put("offsets.topic.num.partitions", "1");
    properties.put("transaction.state.log.replication.factor", "1");
    properties.put("transaction.state.log.min.isr", "1");
    properties.put("transaction.state.log.num.partitions", "1");
    properties.put("group.initial.rebalance.delay.ms", "0");
    properties.put("group.min.session.timeout.ms", "1000");
    // Under group.protocol=consumer, a member learns of its assignment with a heartbeat.
    properties.put("group.consumer.min.heartbeat.interval.ms", "100");
    properties.put("group.consumer.heartbeat.interval.ms", "100");
    properties.put("log.cleaner.dedupe.buffer.size", String.valueOf(4 << 20));
    // After a kill, the broker may register again only when its old session has expired.
    properties.put("broker.heartbeat.interval.ms", "500");
    properties.put("broker.session.timeout.ms", "6000");
  }

  /** Makes this broker number {@code id} in the cluster that another controls. */
  public KafkaBroker join(KafkaBroker controller, int id) {
    cluster = controller.cluster;
    return property("process.roles", "broker")
        .property("node.id", String.valueOf(id))
        .property("listeners", "PLAINTEXT://" + address())
        .property(
            "controller.quorum.voters",
            Objects.requireNonNull(controller.properties.get("controller.quorum.voters")));
  }

  /** Adds a listener that is named after its security protocol. */
  public KafkaBroker listener(String protocol, String address) {
    for (String key : List.of("listeners", "advertised.listeners")) {
      property(key, properties.get(key) + "," + protocol + "://" + address);
    }
    return property(
        "listener.security.protocol.map",
        "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT," + protocol + ":" + protocol);
  }

  /** Starts the broker without waiting for it. The first start formats its folder beforehand. */
  public KafkaBroker start() {
    String file = writeProperties("server.properties");
    List<String> options = heapAndLoggingOptions();
    if (!Files.exists(dataDir())) {
      String[] format = {"format", "--cluster-id=" + cluster, "--config", file};
      process.start(options, release.classPath(), "kafka.tools.StorageTool", format);
      if (process.awaitExit() != 0) {
        throw process.failure("could not format its folder");
      }
    }
    process.start(options, release.classPath(), "kafka.Kafka", file);
    return this;
  }

  public KafkaBroker awaitReady() {
    process.await("to listen", () -> Ports.isListening(port));
    try (Admin admin = admin()) {
      process.await("to serve clients", () -> hasBroker(admin));
    }
    return this;
  }

  /** The value for {@code bootstrap.servers}. */
  public String address() {
    return Ports.HOST + ":" + port;
  }

  /** Opens an admin client, which the caller closes. */
  public Admin admin() {
    return Admin.create(Map.of("bootstrap.servers", address()));
  }

  /** Reads every topic whose whole name matches, present or future, from its beginning. */
  public TopicReader read(String topicRegex) {
    return new TopicReader(address(), topicRegex);
  }

  @Override
  KafkaBroker self() {
    return this;
  }

  private Path dataDir() {
    return process.dir().resolve("data");
  }

  private static boolean hasBroker(Admin admin) {
    try {
      return !admin.describeCluster().nodes().get().isEmpty();
    } catch (ExecutionException notYet) {
      return false;
    } catch (InterruptedException e) {
      throw Wait.interrupted(e);
    }
  }
}
