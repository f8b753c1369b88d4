package io.iotdbwal.verify;

import io.iotdbwal.catalog.Catalog;
import io.iotdbwal.catalog.Database;
import io.iotdbwal.connection.Connection;
import io.iotdbwal.io.Text;
import io.iotdbwal.io.Time;
import io.iotdbwal.node.SetupException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Runs a check against Kafka and IoTDB. It writes to neither. */
public final class Verifier {
  private static final long SORT_MEMORY_BYTES = 32 << 20;

  private final Check check;
  private final Connection connection;
  private final Progress progress;

  public Verifier(Check check, Connection connection, Progress progress) {
    this.check = check;
    this.connection = connection;
    this.progress = progress;
  }

  /**
   * Reads, compares and reports.
   *
   * @param kafka the settings of Kafka's clients
   * @throws org.apache.kafka.common.KafkaException if Kafka cannot be read
   */
  public Report run(Map<String, Object> kafka) throws IOException, InterruptedException {
    Catalog catalog = connection.catalog();
    String cluster = connection.server().clusterId();
    Admin admin = Admin.create(kafka);
    try (RowStore rows = new RowStore(new RowSorter(check.tempDir(), SORT_MEMORY_BYTES));
        Consumer<byte[], byte[]> heartbeats = consumer(kafka);
        Consumer<byte[], byte[]> data = consumer(kafka)) {
      Evidence evidence = new Evidence(check, cluster, connection.server().timeUnit(), rows);
      evidence.owners.update(catalog);
      Changes changes = new Changes(evidence, cluster);
      KafkaTopics broker = new KafkaTopics(admin);
      broker.requireAnswer();
      KafkaSide topics =
          new KafkaSide(broker, heartbeats, data, evidence, changes, Time.SYSTEM, progress);
      Rounds rounds =
          new Rounds(evidence, new Servers(evidence, catalog, topics), Time.SYSTEM, progress);
      List<Findings> findings = rounds.run();
      return new Summary(evidence, changes.ofOtherClusters()).of(findings, rounds.problems());
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  private static Consumer<byte[], byte[]> consumer(Map<String, Object> kafka) {
    Map<String, Object> settings = new HashMap<>(kafka);
    settings.remove(ConsumerConfig.GROUP_ID_CONFIG);
    settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
    settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    settings.putIfAbsent(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 8 << 20);
    settings.putIfAbsent(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 100);
    return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  private final class Servers implements Rounds.Sides {
    private final Evidence evidence;
    private final Catalog first;
    private final KafkaSide kafka;
    private final IotdbSide iotdb;
    private final Set<String> expected = new HashSet<>();

    Servers(Evidence evidence, Catalog first, KafkaSide kafka) {
      this.evidence = evidence;
      this.first = first;
      this.kafka = kafka;
      iotdb = new IotdbSide(connection, evidence, progress);
      expect(first);
    }

    @Override
    public void readKafka() {
      kafka.read(expected);
      if (evidence.scans.isEmpty()) {
        requireDatabase();
        doubtRenamedTopics();
      }
    }

    @Override
    public void scan(Scan scan, Predicate<String> databases, List<Findings.Row> alone) {
      iotdb.scan(scan, databases, alone);
      if (scan.catalog != null) {
        expect(scan.catalog);
      }
    }

    @Override
    public void pause(long millis) throws InterruptedException {
      Thread.sleep(millis);
    }

    private void expect(Catalog catalog) {
      IotdbSide.scopes(catalog, check).forEach(scope -> expected.add(evidence.topic(scope)));
    }

    private void requireDatabase() {
      String name = check.database();
      if (name != null && first.database(name) == null && kafka.existing().isEmpty()) {
        List<String> known = first.databases().stream().map(Database::name).sorted().toList();
        throw new SetupException(
            "Neither IoTDB nor Kafka has a database " + Text.quote(name),
            known.isEmpty() ? "IoTDB has none" : "IoTDB has " + Text.quote(known));
      }
    }

    private void doubtRenamedTopics() {
      for (String topic : expected) {
        if (check.publishing().transformed() && !kafka.existing().contains(topic)) {
          evidence.topicProblems.put(
              topic, "It does not exist, and a transformation may have renamed it");
        }
      }
    }
  }
}
