package io.iotdbwal.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.IotdbNode;
import io.iotdbwal.testing.servers.SandboxException;
import io.iotdbwal.testing.servers.Wait;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.iotdb.session.subscription.consumer.SubscriptionPullConsumer;
import org.apache.iotdb.session.subscription.payload.SubscriptionMessage;
import org.apache.iotdb.session.subscription.payload.SubscriptionSessionDataSet;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.tsfile.write.record.Tablet;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.io.SerializedString;
import tools.jackson.core.json.JsonFactory;

/**
 * What a user would write instead: IoTDB's pull consumer feeding a Kafka producer. It is written
 * for speed. It reads tablets' arrays, streams its JSON with the same Jackson as the connector, has
 * no {@code source} field, and commits without waiting for Kafka.
 */
final class SubscriptionBridge {
  static final String LABEL = "IoTDB subscription to a producer";

  /** With a short timeout, the consumer drops what it has not fetched in time. */
  private static final Duration POLL = Duration.ofSeconds(10);

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .rootValueSeparator((String) null)
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .build();

  private static final SerializedString OP = new SerializedString("op");
  private static final SerializedString DATABASE = new SerializedString("database");
  private static final SerializedString DEVICE = new SerializedString("device");
  private static final SerializedString TIME = new SerializedString("time");
  private static final SerializedString VALUES = new SerializedString("values");

  private final Producer<byte[], byte[]> producer;
  private final String topic;
  private final String database;
  private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
  private final JsonGenerator json;

  private SubscriptionBridge(Producer<byte[], byte[]> producer, String topic, String database) {
    this.producer = producer;
    this.topic = topic;
    this.database = database;
    this.json = JSON.createGenerator(ObjectWriteContext.empty(), buffer);
  }

  /** Subscribes to the history of the database that the backlog was made from. */
  static Delivery.Checked run(Rig rig, RecordedBacklog backlog) {
    String name = rig.newName();
    Workload workload = backlog.workload();
    IotdbNode node = rig.iotdb().node(0);
    Map<String, Object> settings = ShippedSettings.producer();
    settings.put("bootstrap.servers", rig.broker().address());
    try (IotdbClient client = node.tree();
        Topic topic = new Topic(rig.broker(), workload.topic(name))) {
      client.execute(
          "CREATE TOPIC %s WITH ('path' = '%s.**')".formatted(name, workload.database()));
      try (SubscriptionPullConsumer consumer = consumer(rig, node, name);
          Producer<byte[], byte[]> producer =
              new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
        consumer.open();
        consumer.subscribe(name);
        new SubscriptionBridge(producer, topic.name(), workload.database())
            .forward(consumer, workload.rows());
        producer.flush();
        consumer.unsubscribe(name);
      }
      client.execute("DROP TOPIC " + name);
      Delivery.Checked result = topic.drainInto(new Delivery()).check(backlog.expected(), LABEL);
      rig.report.progress("%s: %,d rows at %,.0f a second", LABEL, workload.rows(), result.rate());
      return result;
    }
  }

  private static SubscriptionPullConsumer consumer(Rig rig, IotdbNode node, String name) {
    return new SubscriptionPullConsumer.Builder()
        .host(node.host())
        .port(node.rpcPort())
        .username("root")
        .password(rig.iotdb().password())
        .consumerId(name)
        .consumerGroupId(name)
        .fileSaveDir(rig.sandbox.dir().resolve("subscription").toString())
        .autoCommit(false)
        .buildPullConsumer();
  }

  private void forward(SubscriptionPullConsumer consumer, long rows) {
    long movedAt = System.nanoTime();
    for (long sent = 0; sent < rows; ) {
      List<SubscriptionMessage> messages = consumer.poll(POLL);
      for (SubscriptionMessage message : messages) {
        for (SubscriptionSessionDataSet dataSet : message.getSessionDataSetsHandler()) {
          sent += send(dataSet.getTablet());
          movedAt = System.nanoTime();
        }
      }
      consumer.commitSync(messages);
      if (System.nanoTime() - movedAt > Wait.TIMEOUT.toNanos()) {
        throw new SandboxException("The subscription stays at " + sent + " of " + rows + " rows");
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A send that fails shows in the count of rows.
  private int send(Tablet tablet) {
    byte[] key = tablet.getDeviceId().getBytes(UTF_8);
    List<SerializedString> names =
        tablet.getSchemas().stream()
            .map(schema -> new SerializedString(schema.getMeasurementName()))
            .toList();
    for (int row = 0; row < tablet.getRowSize(); row++) {
      json.writeStartObject();
      json.writeName(OP).writeString("insert");
      json.writeName(DATABASE).writeString(database);
      json.writeName(DEVICE).writeString(tablet.getDeviceId());
      json.writeName(TIME).writeNumber(tablet.getTimestamp(row));
      json.writeName(VALUES).writeStartObject();
      for (int column = 0; column < names.size(); column++) {
        if (!tablet.isNull(row, column)) {
          double value = ((double[]) tablet.getValues()[column])[row];
          json.writeName(names.get(column)).writeNumber(value);
        }
      }
      json.writeEndObject();
      json.writeEndObject();
      json.flush();
      producer.send(new ProducerRecord<>(topic, key, buffer.toByteArray()));
      buffer.reset();
    }
    return tablet.getRowSize();
  }
}
